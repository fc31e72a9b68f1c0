import { type ComponentProps, type JSX, useMemo, useRef } from 'react';
import { statusNames } from '#shared/runs/filter';
import type { ListedRun } from '#shared/runs/summary';
import { setFilter, useLibrary } from '../../../stores/library-store';
import { Choice, Field } from '../../../ui/fields';
import { useKey } from '../../../ui/keys';

const facets = {
  device: { label: 'Device', of: (run: ListedRun) => run.deviceId },
  app: { label: 'App', of: (run: ListedRun) => run.apps },
  build: { label: 'Build', of: (run: ListedRun) => run.build ?? [] },
  suite: { label: 'Suite run', of: (run: ListedRun) => run.suite ?? [] },
  tag: { label: 'Tag', of: (run: ListedRun) => run.tags },
};

/** Offers the values that the runs have, and the chosen one even when its last run is gone. */
function Facet({
  name,
  runs,
  titles,
}: {
  name: keyof typeof facets;
  runs: ListedRun[];
  titles?: Map<string, string>;
}): JSX.Element {
  const value = useLibrary(({ filter }) => filter[name] ?? '');
  const { label, of } = facets[name];
  const options = useMemo(() => {
    const values = [...new Set([value, ...runs.flatMap((run) => of(run))])].sort((a, b) =>
      a.localeCompare(b),
    );
    return ['', ...values.filter(Boolean)];
  }, [runs, of, value]);
  return (
    <Choice
      label={label}
      value={value}
      options={options}
      titleOf={(each) => (each ? (titles?.get(each) ?? each) : 'Any')}
      onValue={(to) => setFilter({ [name]: to })}
    />
  );
}

export function Filters({ runs, devices }: { runs: ListedRun[]; devices: Map<string, string> }): JSX.Element {
  const filter = useLibrary((state) => state.filter);
  const search = useRef<HTMLInputElement>(null);
  useKey('f', () => search.current?.focus());
  const typed = (name: 'search' | 'goal' | 'since' | 'until'): ComponentProps<'input'> => ({
    value: filter[name] ?? '',
    onChange: ({ target }) => setFilter({ [name]: target.value }),
  });
  return (
    <div className="run-filters" role="search" aria-label="Find runs">
      <Field
        ref={search}
        label="Search"
        type="search"
        placeholder="Goals, tags, notes, outcomes"
        aria-keyshortcuts="F"
        {...typed('search')}
      />
      <Field label="Goal contains" {...typed('goal')} />
      <Choice
        label="Outcome"
        value={filter.outcome ?? ''}
        options={{ '': 'Any', ...statusNames }}
        onValue={(outcome) => setFilter({ outcome: outcome || undefined })}
      />
      <Facet name="app" runs={runs} />
      <Facet name="device" runs={runs} titles={devices} />
      <Facet name="build" runs={runs} />
      <Facet name="suite" runs={runs} />
      <Facet name="tag" runs={runs} />
      <Field label="From" type="date" max={filter.until} {...typed('since')} />
      <Field label="To" type="date" min={filter.since} {...typed('until')} />
    </div>
  );
}
