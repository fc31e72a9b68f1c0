import { z } from 'zod';

export const none = z.null();

/** As for `runs.export`. */
export const savedExportSchema = z
  .object({ path: z.string().optional(), warnings: z.array(z.string()) })
  .nullable();

type SchemaOf<Params> = Params extends z.ZodType
  ? Params
  : Params extends z.ZodRawShape
    ? z.ZodObject<Params>
    : never;

/** One request of the contract. Its parameters are a schema, or the fields of an object. */
export const method = <Params extends z.ZodType | z.ZodRawShape, Result extends z.ZodType>(
  params: Params,
  result: Result,
): { params: SchemaOf<Params>; result: Result } => ({
  params: (params instanceof z.ZodType ? params : z.object(params)) as SchemaOf<Params>,
  result,
});
