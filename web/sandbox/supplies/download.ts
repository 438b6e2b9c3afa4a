import { digestOf } from "../../../worker/protocol/digest.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";

/** Reads a response whole, and gives up as soon as it passes `maxBytes`. */
export async function readBody(
  response: Response,
  maxBytes: number,
  onBytes?: (count: number) => void,
): Promise<Blob> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  await response.body?.pipeTo(
    new WritableStream({
      write(chunk) {
        size += chunk.length;
        if (size > maxBytes) {
          const limit = `${Math.round(maxBytes / 2 ** 20)} MiB`;
          throw new FloeError("too_large", `${response.url} is larger than ${limit}.`);
        }
        chunks.push(chunk);
        onBytes?.(chunk.length);
      },
    }),
  );
  return new Blob(chunks);
}

export async function sha256Of(blob: Blob): Promise<string> {
  return digestOf(new Uint8Array(await blob.arrayBuffer()));
}
