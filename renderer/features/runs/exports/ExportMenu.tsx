import { ChevronDown, ClipboardCopy, FileArchive, FileImage, FileText, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { JSX } from 'react';
import { saveAsTest } from '../../../stores/tests-store';
import { copyMarkdown, exportRun } from '../../../stores/transfer-store';
import { Button } from '../../../ui/Button';
import './exports.css';

const choices: [name: string, purpose: string, icon: LucideIcon, act: (id: string) => Promise<void>][] = [
  ['HTML report', 'One file with every step, which opens offline', FileImage, (id) => exportRun(id, 'html')],
  ['Markdown', 'Steps to reproduce, for a ticket', FileText, (id) => exportRun(id, 'markdown')],
  ['Copy Markdown', 'The same text, on the clipboard', ClipboardCopy, copyMarkdown],
  ['Zip', 'The whole run, to import on another computer', FileArchive, (id) => exportRun(id, 'zip')],
];

export function ExportMenu({ id }: { id: string }): JSX.Element {
  return (
    <>
      <Button variant="quiet" onClick={() => saveAsTest(id)}>
        Save as test
      </Button>
      <DropdownMenu.Root modal={false}>
        <DropdownMenu.Trigger className="button">
          Export <ChevronDown />
        </DropdownMenu.Trigger>
        <DropdownMenu.Content className="export-menu" align="end" sideOffset={6}>
          {choices.map(([name, purpose, Icon, act]) => (
            <DropdownMenu.Item
              key={name}
              aria-label={name}
              aria-description={purpose}
              onSelect={() => void act(id)}
            >
              <Icon />
              {name}
              <span className="muted">{purpose}</span>
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Root>
    </>
  );
}
