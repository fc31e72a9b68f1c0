import { Download } from 'lucide-react';
import { type JSX, type ReactNode, useState } from 'react';
import { newError } from '#shared/errors';
import {
  decisionNames,
  decisionSchema,
  formatSignOff,
  type Release,
  type ReleaseItem,
  sectionsOf,
} from '#shared/suites/release';
import { count } from '#shared/text';
import { call } from '../../api/client';
import { BugLink } from '../../components/bugs/BugLink';
import { reviewRun, showRunsOf } from '../../stores/library-store';
import { useSignOffDraft, useSuites } from '../../stores/suites-store';
import { exportRelease } from '../../stores/transfer-store';
import { Button } from '../../ui/Button';
import { Choice, Field, Form } from '../../ui/fields';
import { useTask } from '../../ui/task';
import { Counts, NoSuites, Pending, StatusBadge } from './parts';
import { useResults } from './use-results';

const FIRST_ITEMS = 50;

export function ReleasePage({ pages }: { pages: ReactNode }): JSX.Element {
  const { build, against } = useSuites();
  const { value, problem, reload } = useResults(JSON.stringify([build, against]), async () => {
    const builds = (await call('releases.list', null)).map(({ name }) => name).reverse();
    return {
      builds,
      release: builds.length > 0 ? await call('releases.read', { build, against }) : undefined,
    };
  });
  const { builds = [], release } = value ?? {};
  const name = release?.build.name ?? '';
  return (
    <section className="pane" aria-label="Release">
      <header>
        {pages}
        <span className="spacer" />
        {release && (
          <>
            <Button variant="quiet" onClick={() => showRunsOf({ suite: release.build.suites.join() })}>
              Show its runs
            </Button>
            <Button icon={Download} onClick={() => void exportRelease(name, against)}>
              Export the page
            </Button>
          </>
        )}
      </header>
      {!value ? (
        <Pending problem={problem} />
      ) : !release ? (
        <NoSuites />
      ) : (
        <div className="release scrolls" tabIndex={0}>
          <div className="release-changes">
            <div className="inline">
              <Choice
                label="Build"
                value={name}
                options={builds}
                onValue={(chosen) => useSuites.setState({ build: chosen, against: undefined })}
              />
              <Choice
                label="Compared with"
                value={release.previous ?? ''}
                options={[
                  ...(release.previous === undefined ? [''] : []),
                  ...builds.filter((each) => each !== name),
                ]}
                titleOf={(each) => each || 'No earlier build'}
                onValue={(chosen) => useSuites.setState({ build: name, against: chosen || undefined })}
              />
            </div>
            <p role="status" aria-label="Totals">
              <Counts counts={release.counts} />{' '}
              {release.build.simulated && <span className="badge neutral">Simulated device</span>}
            </p>
            {sectionsOf(release).map(([title, items]) => (
              <Items key={`${name} ${title}`} title={title} items={items} />
            ))}
          </div>
          <SignOffs key={name} release={release} against={against} onSigned={reload} />
        </div>
      )}
    </section>
  );
}

function Items({ title, items }: { title: string; items: ReleaseItem[] }): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  return (
    <section aria-label={title}>
      <h2 className={items.length > 0 ? undefined : 'muted'}>
        {title} ({items.length})
      </h2>
      <ul className="release-items">
        {items
          .slice(0, showsAll ? undefined : FIRST_ITEMS)
          .map(({ title: own, caseId, status, detail, run, bug }, position) => (
            <li key={position}>
              <div className="row">
                <StatusBadge status={status} />
                <strong className="spacer">
                  {caseId} {own}
                </strong>
                {bug && <BugLink url={bug}>Known bug</BugLink>}
                {run && (
                  <button className="link" onClick={() => reviewRun(run)}>
                    Open
                  </button>
                )}
              </div>
              <p className="muted">{detail}</p>
            </li>
          ))}
      </ul>
      {!showsAll && items.length > FIRST_ITEMS && (
        <Button onClick={() => setShowsAll(true)}>
          Show {count(items.length - FIRST_ITEMS, 'more test')}
        </Button>
      )}
    </section>
  );
}

function SignOffs({
  release,
  against,
  onSigned,
}: {
  release: Release;
  against?: string;
  onSigned: () => void;
}): JSX.Element {
  const { build, revision, signOffs } = release;
  const { name, comments } = useSignOffDraft();
  const comment = comments[build.name] ?? '';
  const setComment = (text?: string): void =>
    void useSignOffDraft.setState({ comments: { ...comments, [build.name]: text } });
  const [decision, setDecision] = useState('');
  const task = useTask();
  const sign = (): void => {
    if (task.busy || decision === '') return;
    task.start('Signing…', async () => {
      const signed = decisionSchema.safeParse({ name, decision, comment }).data;
      if (!signed) throw newError.USAGE('A sign-off needs your name.');
      await call('releases.sign', { ...signed, build: build.name, against, revision }).finally(onSigned);
      setDecision('');
      setComment(undefined);
      return '';
    });
  };
  return (
    <section className="sign-off" aria-label="Sign-off">
      <h2>Sign-off</h2>
      {[...signOffs].reverse().map((each, position) => (
        <div
          key={each.at}
          className={`notice ${position > 0 || each.revision !== revision ? 'neutral' : each.decision === 'approved' ? 'good' : 'bad'}`}
        >
          <strong>{formatSignOff(each, release)}</strong>
          <p>{each.comment}</p>
        </div>
      ))}
      <Form onSubmit={sign}>
        <Field
          label="Your name"
          required
          maxLength={200}
          value={name}
          onValue={(text) => useSignOffDraft.setState({ name: text })}
        />
        <Choice<string>
          label="Decision"
          required
          value={decision}
          options={{ '': 'Choose', ...decisionNames }}
          onValue={setDecision}
        />
        <label className="field">
          <span>Comment</span>
          <textarea
            rows={4}
            maxLength={5000}
            value={comment}
            onChange={({ target }) => setComment(target.value)}
          />
        </label>
        {!task.busy && task.status}
        <Button type="submit" variant="primary" disabled={task.busy}>
          Sign
        </Button>
      </Form>
      {build.sha256 && (
        <p className="muted">
          SHA-256 of {build.files?.join(', ')}: <code>{build.sha256}</code>
        </p>
      )}
    </section>
  );
}
