import { offer } from '../../system/thread';
import { listingOf } from './listing';

export const jobs = offer({ listingOf });
