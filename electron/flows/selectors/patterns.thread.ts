import { fittingValues, type PatternQuery } from '#shared/selectors/patterns';
import { expose } from '../../system/thread';

export const jobs = expose({
  fitting: (questions: PatternQuery[]): Set<string>[] => questions.map(fittingValues),
});
