import { Parser } from 'htmlparser2';

const RICH_TEXT = /^\s*<(p|div|ol|ul)[\s>][^]*<\/(p|div|ol|ul)>\s*$/i;
const BREAK_BEFORE_ITEM = /<br ?\/?>(?=\s*\d+[.)])/gi;

/** TestRail and Azure DevOps export formatted cells as HTML. Any other cell stays as it is, since a case may be about a tag. */
export function plainText(cell: string): string {
  if (!RICH_TEXT.test(cell)) return cell.replace(BREAK_BEFORE_ITEM, '\n');
  let text = '';
  /** The last number of each open list. A list with bullets has none. */
  const lists: (number | undefined)[] = [];
  let isItemEmpty = false;
  const endLine = (): void => {
    if (!isItemEmpty && !/(^|\n)$/.test(text)) text += '\n';
  };
  const parser = new Parser({
    onopentag(name) {
      if (/^(p|div|br|li|tr)$/.test(name)) endLine();
      if (name === 'ol' || name === 'ul') lists.push(name === 'ol' ? 0 : undefined);
      if (name !== 'li') return;
      const last = lists.pop();
      lists.push(last === undefined ? undefined : last + 1);
      text += '   '.repeat(lists.length - 1) + (last === undefined ? '- ' : `${last + 1}. `);
      isItemEmpty = true;
    },
    ontext(part) {
      if (part.trim() === '' && (isItemEmpty || text.endsWith('\n'))) return;
      text += part;
      isItemEmpty = false;
    },
    onclosetag(name) {
      if (name === 'li') isItemEmpty = false;
      if (name === 'ol' || name === 'ul') lists.pop();
      if (/^(p|div|li)$/.test(name)) endLine();
      if (name === 'td') text += ' ';
    },
  });
  parser.end(cell);
  return text;
}
