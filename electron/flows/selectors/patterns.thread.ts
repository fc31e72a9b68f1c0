import { offer } from '../../system/thread';
import { fittingValues, type PatternQuery } from './patterns';

export const jobs = offer({
  fitting: (questions: PatternQuery[]): Set<string>[] => questions.map(fittingValues),
});
