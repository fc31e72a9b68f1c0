import { offer } from '../../system/thread';
import { fittingValues, type Question } from './patterns';

export const jobs = offer({
  fitting: (questions: Question[]): Set<string>[] => questions.map(fittingValues),
});
