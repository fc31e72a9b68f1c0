import { offer } from '../home/thread';
import { pixelDifference } from './difference';
import { cropped, numbered, paintedOver, shrunk } from './edits';
import { changedShare, compared } from './likeness';

export const jobs = offer({
  changedShare,
  compared,
  pixelDifference,
  cropped,
  numbered,
  paintedOver,
  shrunk,
});
