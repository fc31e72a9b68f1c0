import { offer } from '../system/thread';
import { pixelDifference } from './difference';
import { asJpeg, cropped, numbered, paintedOver, shrunk } from './edits';
import { changedShare, compared, isBlack } from './similarity';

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
