/** As browsers do, it takes a bare name for https, and for http if that is this computer. */
export function withScheme(typed: string): string {
  if (/^[a-z][\w+.-]*:(?!\d)/i.test(typed)) return typed;
  return `${/^(localhost|127\.)/.test(typed) ? 'http' : 'https'}://${typed}`;
}
