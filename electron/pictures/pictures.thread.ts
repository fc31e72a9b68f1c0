import { offer } from '../home/thread';
import { pixelDifference } from './difference';
import { asJpeg, cropped, numbered, paintedOver, shrunk } from './edits';
import { changedShare, compared } from './likeness';

export const jobs = offer({
  changedShare,
  compared,
  pixelDifference,
  asJpeg,
  cropped,
  numbered,
  paintedOver,
  shrunk,
});
