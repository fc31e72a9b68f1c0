import path from 'node:path';
import { z } from 'zod';
import { readText } from '../system/files';

const addressSchema = z.object({ socket: z.string(), key: z.string() });
type WindowAddress = z.infer<typeof addressSchema>;

/** The first line that the stdio server sends to the window, before MCP begins. */
export const helloSchema = z.object({
  key: z.string(),
  device: z.string().optional(),
  folder: z.string().optional(),
});
export type Hello = z.infer<typeof helloSchema>;

/** In the data folder, because clients start servers without the variables that name temporary ones. */
export const addressFile = (home: string): string => path.join(home, 'window-socket.json');

export const readAddress = (home: string): Promise<WindowAddress | undefined> =>
  readText(addressFile(home))
    .then((text) => addressSchema.parse(JSON.parse(text)))
    .catch(() => undefined);
