import { expose } from '../../system/thread';
import { fittingValues, type PatternQuery } from './patterns';

export const jobs = expose({
  fitting: (questions: PatternQuery[]): Set<string>[] => questions.map(fittingValues),
});
