import { ChevronDown, ClipboardCopy, FileArchive, FileImage, FileText, type LucideIcon } from 'lucide-react';
import type { JSX } from 'react';
import { saveAsTest } from '../../../stores/recording-store';
import { copyMarkdown, exportRun } from '../../../stores/transfer-store';
import { Button } from '../../../ui/Button';
import { Menu } from '../../../ui/Menu';

const choices: [name: string, purpose: string, icon: LucideIcon, act: (id: string) => Promise<void>][] = [
  ['HTML report', 'One file with every step, which opens offline', FileImage, (id) => exportRun(id, 'html')],
  ['Markdown', 'Steps to reproduce, for a ticket', FileText, (id) => exportRun(id, 'markdown')],
  ['Copy Markdown', 'The same text, on the clipboard', ClipboardCopy, copyMarkdown],
  ['Zip', 'The whole run, to import on another computer', FileArchive, (id) => exportRun(id, 'zip')],
];

export function ExportMenu({ id }: { id: string }): JSX.Element {
  return (
    <>
      <Button variant="quiet" onClick={() => saveAsTest({ runs: [id] })}>
        Save as test
      </Button>
      <Menu
        items={choices.map(([name, purpose, icon, act]) => ({
          name,
          purpose,
          icon,
          onSelect: () => act(id),
        }))}
      >
        <Button>
          Export <ChevronDown />
        </Button>
      </Menu>
    </>
  );
}
