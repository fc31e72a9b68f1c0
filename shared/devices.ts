import { z } from 'zod';
import { problemSchema } from './errors';

export const PRACTICE_DEVICE = 'practice';

export const deviceInfoSchema = z.object({
  id: z.string(),
  name: z.string(),
  simulated: z.boolean(),
  /** As adb says it: `device` is ready. */
  state: z.string(),
  /** Why it cannot be driven now. */
  problem: problemSchema.optional(),
});
export type DeviceInfo = z.infer<typeof deviceInfoSchema>;

export const deviceListSchema = z.object({
  devices: z.array(deviceInfoSchema),
  /** Why no real device can be listed. */
  problem: problemSchema.optional(),
});
export type DeviceList = z.infer<typeof deviceListSchema>;
