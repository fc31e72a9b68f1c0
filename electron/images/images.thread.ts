import { expose } from '../system/thread';
import { pixelDifference } from './difference';
import { cropped, jpegForModel, numbered, masked, shrunk } from './edits';
import { changedShare, compared, isBlack, isOneColour } from './similarity';

export const jobs = expose({
  changedShare,
  compared,
  isBlack,
  isOneColour,
  pixelDifference,
  jpegForModel,
  cropped,
  numbered,
  masked,
  shrunk,
});
