import { BaseSequencer } from 'vitest/node';

/** Files that take much longer than their size suggests, slowest first. */
const SLOW = [
  'electron/devices/android/conformance.test.ts',
  'electron/flows/maestro-cases.test.ts',
  'electron/flows/record/recording.test.ts',
  'electron/runner/explore/crashes.test.ts',
  'testing/mutations/campaign.test.ts',
  'electron/devices/conformance.test.ts',
  'electron/runner/explore/sites.test.ts',
  'testing/faults/campaign.test.ts',
];

const rankOf = ({ moduleId }) => {
  const rank = SLOW.findIndex((file) => moduleId.endsWith(file));
  return rank < 0 ? SLOW.length : rank;
};

/** With no earlier run to go by, Vitest starts the largest files first, and a slow one may be left to run alone. */
export class SlowFirst extends BaseSequencer {
  override async sort(files) {
    return (await super.sort(files)).sort((a, b) => rankOf(a) - rankOf(b));
  }
}
