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

/** One way of doing something on a device, with the reason if it is not the best way. */
const routeSchema = z.object({ name: z.string(), fallback: z.string().optional() });
export type Route = z.infer<typeof routeSchema>;

export const routesSchema = z.object({ tree: routeSchema, text: routeSchema });
export type Routes = z.infer<typeof routesSchema>;

/** One line of `doctor`. A `note` is a limit that the product works within. */
export const findingSchema = z.object({
  check: z.string(),
  status: z.enum(['ok', 'note', 'failed']),
  detail: z.string(),
  fix: z.string().optional(),
  code: z.string().optional(),
});
export type Finding = z.infer<typeof findingSchema>;
