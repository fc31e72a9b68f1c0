import type { Screen } from '#shared/screen/model';
import { quoted } from '#shared/text';

/** Whether the page has the toolbar button that leads back towards the app's first page. */
export const isInnerPage = ({ elements, height }: Screen): boolean =>
  elements.some(({ label, bounds }) => /^(navigate up|back)$/i.test(label) && bounds[3] < height / 4);

/** The first text of a page is usually its title. */
export function nameOfPage({ elements, nodes, app }: Screen): string {
  const title = elements.find(
    ({ role, label, node }) => role === 'text' && label !== '' && nodes[node]?.app === app,
  );
  return title ? `the page ${quoted(title.label)}` : 'a page';
}
