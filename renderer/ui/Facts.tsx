import type { ComponentProps, JSX, ReactNode } from 'react';

/** Names and values. A fact without a value is left out. */
export function Facts({
  facts,
  ...list
}: { facts: Record<string, ReactNode> } & ComponentProps<'dl'>): JSX.Element {
  return (
    <dl className="facts" {...list}>
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
