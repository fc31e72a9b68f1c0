import { expect, it } from 'vitest';
import { deciderOf } from './step-facts';

it('does not say that a person did what was denied or refused', () => {
  const of = (decision) =>
    deciderOf({ proposal: { by: 'person', needsDecision: false }, decision }, { start: { kind: 'manual' } });
  expect([
    of({ by: 'person', approved: true }),
    of({ by: 'policy', approved: false }),
    of(undefined),
  ]).toEqual(['Done by you', 'Denied by a rule', 'Not done']);
});
