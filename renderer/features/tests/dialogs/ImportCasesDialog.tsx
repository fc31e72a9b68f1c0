import { type JSX, useState } from 'react';
import { caseFields, fieldNames, type Mapping, type ReadOptions, type TestCase } from '#shared/cases/case';
import type { ErrorInfo } from '#shared/errors';
import { count, shorten } from '#shared/text';
import { withScheme } from '../../../components/device/address';
import { AppUnderTest } from '../../../components/device/AppUnderTest';
import { dropCaseFile, importCases, previewCases } from '../../../stores/case-import';
import { useChoices } from '../../../stores/choices-store';
import { useDevices } from '../../../stores/device-store';
import { currentFolder } from '../../../stores/tests-store';
import { Button } from '../../../ui/Button';
import { Choice, Field, NumberField } from '../../../ui/fields';
import { FormDialog, textIn } from '../../../ui/FormDialog';
import { useLoaded } from '../../../ui/loaded';
import { Spinner } from '../../../ui/messages';
import '../tests-view.css';

const encodings = {
  'utf-8': 'UTF-8',
  'windows-1252': 'Western (Windows-1252)',
  'windows-1250': 'Central European (Windows-1250)',
  'windows-1251': 'Cyrillic (Windows-1251)',
  'windows-1254': 'Turkish (Windows-1254)',
  gbk: 'Chinese, simplified (GBK)',
  big5: 'Chinese, traditional (Big5)',
  shift_jis: 'Japanese (Shift JIS)',
  'euc-kr': 'Korean (EUC-KR)',
  'utf-16le': 'UTF-16',
};

/** The errors name the options of the command line. */
const advice: Partial<Record<string, string>> = {
  AMBIGUOUS_COLUMNS: 'Choose the columns above.',
  INVALID_ENCODING: 'Choose its encoding above.',
};
const adviceFor = ({ code, message, next }: ErrorInfo): string =>
  `${message.replace(/ The columns are .*/, '')} ${advice[code] ?? next}`;

export function ImportCasesDialog({ file }: { file: File }): JSX.Element {
  const [options, setOptions] = useState<ReadOptions>({});
  const {
    value,
    problem: failure,
    current,
  } = useLoaded(JSON.stringify(options), () => previewCases(file, options));
  const folder = useLoaded('', currentFolder);
  const device = useDevices(({ chosen }) => chosen);
  const hasApps = device?.capabilities.includes('apps');
  const app = useChoices(({ apps }) => (hasApps ? apps[device?.id ?? ''] : undefined));
  const { mapping, cases = [] } = value ?? {};
  const problem = failure ?? value?.problem ?? folder.problem;
  const submit = (fields: FormData): Promise<void> => {
    const address = textIn(fields, 'address').trim();
    return importCases(file, options, address ? withScheme(address) : app);
  };
  return (
    <FormDialog
      title={`Import ${file.name}`}
      action="Import"
      disabled={!current || !!problem}
      onSubmit={submit}
      onClose={() => dropCaseFile(file)}
    >
      <div className="case-import">
        <div className="inline">
          {!/\.xls[xm]$/i.test(file.name) && (
            <Choice<string>
              label="Encoding"
              value={options.encoding ?? 'utf-8'}
              options={encodings}
              onValue={(encoding) => setOptions({ encoding })}
            />
          )}
          {mapping && mapping.sheets.length > 1 && (
            <Choice
              label="Sheet"
              value={options.sheet ?? ''}
              options={['', ...mapping.sheets]}
              titleOf={(name) => name || 'Every sheet with cases'}
              onValue={(sheet) => setOptions({ sheet: sheet || undefined })}
            />
          )}
          {mapping && (
            <NumberField
              key={options.sheet ?? options.encoding}
              label="Header row"
              min={1}
              placeholder={String(mapping.headerRow)}
              onValue={(row) =>
                setOptions({
                  ...options,
                  columns: undefined,
                  headerRow: row && row >= 1 ? Math.round(row) : undefined,
                })
              }
            />
          )}
          {device && hasApps ? (
            <div className="field wide">
              <AppUnderTest device={device} none="Not named" />
            </div>
          ) : (
            <Field label="Address of the site" name="address" />
          )}
        </div>
        {mapping && (
          <Columns
            mapping={mapping}
            given={options.columns}
            isUnclear={problem?.code === 'AMBIGUOUS_COLUMNS'}
            onChange={(columns) => setOptions({ ...options, columns })}
          />
        )}
        {problem ? (
          <p className="notice warn" role="alert">
            {adviceFor(problem)}
          </p>
        ) : (
          <p className="row" role="status">
            {!current && <Spinner />}
            {value &&
              `${count(value.total, 'case')} with ${count(value.steps, 'step')} go into ${folder.value ?? ''}. A case that is there already is updated, and keeps its automation. ${value.warnings.join(' ')}`}
          </p>
        )}
        {cases.length > 0 && <Preview cases={cases} />}
      </div>
    </FormDialog>
  );
}

interface ColumnsProps {
  mapping: Mapping;
  given: ReadOptions['columns'];
  isUnclear: boolean;
  onChange: (columns: ReadOptions['columns']) => void;
}

function Columns({
  mapping: { columns, chosen },
  given = {},
  isUnclear,
  onChange,
}: ColumnsProps): JSX.Element {
  const titles = Object.fromEntries(
    columns.map(({ letter, header, sample }) => [
      letter,
      `${letter}: ${header}${sample && ` (${shorten(sample, 30)})`}`,
    ]),
  );
  const shown = Object.fromEntries(caseFields.map((field) => [field, given[field] ?? chosen[field] ?? '']));
  return (
    <div className="mapping" role="group" aria-label="Columns">
      {caseFields.map((field) => (
        <Choice
          key={field}
          label={fieldNames[field]}
          value={shown[field]}
          options={{ '': 'None', ...titles }}
          onValue={(letter) => onChange({ ...given, [field]: letter })}
        />
      ))}
      {isUnclear && shown.title && <Button onClick={() => onChange(shown)}>Use these columns</Button>}
    </div>
  );
}

function Preview({ cases }: { cases: TestCase[] }): JSX.Element {
  return (
    <div className="preview" tabIndex={0}>
      <table aria-label="Preview">
        <thead>
          <tr>
            <th>Case</th>
            <th>Step</th>
            <th>Expected result</th>
          </tr>
        </thead>
        {cases.map(({ id, title, steps, expected = '' }) => (
          <tbody key={id}>
            {(steps.length > 0 ? steps : [{ action: '', expected }]).map((step, at) => (
              <tr key={at}>
                {at === 0 && (
                  <td rowSpan={steps.length || 1}>
                    <span className="muted">{id.startsWith('auto-') ? '' : id}</span> {title}
                  </td>
                )}
                <td>{step.action}</td>
                <td>{step.expected}</td>
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </div>
  );
}
