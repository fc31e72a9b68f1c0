import { offer } from '../home/thread';
import { pixelDifference } from './difference';
import { asJpeg, cropped, numbered, paintedOver, shrunk } from './edits';
import { changedShare, compared, isBlack } from './likeness';

export const jobs = offer({
  changedShare,
  compared,
  isBlack,
  pixelDifference,
  asJpeg,
  cropped,
  numbered,
  paintedOver,
  shrunk,
});
