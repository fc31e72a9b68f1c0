import { expose } from '../../system/thread';
import { readDataRows } from './data-rows';
import { csvOf, xlsxOf } from './table-writer';

export const jobs = expose({ readDataRows, csvOf, xlsxOf });
