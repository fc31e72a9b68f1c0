import { FlaskConical } from 'lucide-react';
import { useState, type JSX } from 'react';
import type { Params } from '#shared/contract';
import { saveExploredTest } from '../../stores/test-files';
import { Button } from '../../ui/Button';
import { Field } from '../../ui/fields';
import { FormDialog, textIn } from '../../ui/FormDialog';

/** `name` is the one that is offered. */
export function SaveTestButton({ name, ...request }: Params<'explorations.saveTest'>): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon={FlaskConical} onClick={() => setOpen(true)}>
        Save as test
      </Button>
      {isOpen && (
        <FormDialog
          title="Save as test"
          action="Save"
          onSubmit={(fields) => saveExploredTest({ ...request, name: textIn(fields, 'name') })}
          onClose={() => setOpen(false)}
        >
          <Field label="Name" name="name" required pattern=".*\S.*" maxLength={200} defaultValue={name} />
        </FormDialog>
      )}
    </>
  );
}
