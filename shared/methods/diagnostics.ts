import { z } from 'zod';

export const diagnosticsMethods = {
  /** Redacted text for a report of a fault in Tapwarden. */
  'diagnostics.read': { params: z.null(), result: z.string() },
};
