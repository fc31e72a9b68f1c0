import { offer } from '../../system/thread';
import { fittingValues, inTime, type Question } from './patterns';

export const jobs = offer({
  fitting: (questions: Question[]): Set<string>[] => inTime(() => questions.map(fittingValues)),
});
