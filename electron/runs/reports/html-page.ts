import type { Element } from 'hast';
import { toHtml } from 'hast-util-to-html';
import { h } from 'hastscript';
import { createHash } from 'node:crypto';
import { STYLE } from './html-style';
import { legible } from './report';

export const section = (id: string, title: string, ...content: (Element | Element[])[]): Element =>
  h('section', { id }, h('h2', title), content.flat());

export const paragraphs = (texts: string[], className?: string): Element[] =>
  texts.map((text) => h('p', { className }, text));

/** One file with no script, which may load nothing but what it contains. */
export function pageOf(title: string, rules: string[], body: Element): string {
  const style = [STYLE, ...rules].join('\n');
  const policy = `default-src 'none'; img-src data:; style-src 'sha256-${createHash('sha256').update(style).digest('base64')}'; base-uri 'none'; form-action 'none'`;
  const head = h(
    'head',
    h('meta', { charSet: 'utf-8' }),
    h('meta', { httpEquiv: 'Content-Security-Policy', content: policy }),
    h('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    h('title', title),
    h('style', style),
  );
  return legible(toHtml(h(null, { type: 'doctype' }, h('html', { lang: 'en' }, head, body))));
}
