import { z } from "zod";
import { FloeError } from "../../../protocol/failure.ts";

const newerSchema = z.object({ format: z.number().gt(1) });

/** An item of a newer Floe is not refused, but waits for this device's update. */
export function parseItem<Data>(schema: z.ZodType<Data>, data: unknown): Data {
  if (!newerSchema.safeParse(data).success) return schema.parse(data);
  throw new FloeError(
    "newer",
    "Another device has a newer Floe. Update this one to get its changes.",
  );
}
