import { offer } from '../home/thread';
import { listingOf } from './listing';

export const jobs = offer({ listingOf });
