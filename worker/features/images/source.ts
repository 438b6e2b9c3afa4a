import { MAX_SOURCE_BYTES } from "../../compose/images.ts";
import type { Runtime } from "../../ports.ts";
import { FloeError } from "../../protocol/failure.ts";
import { resolvePath } from "../../protocol/paths.ts";
import { statOrSuggest } from "../../tools/text-file.ts";
import type { CallContext } from "../../tools/tool.ts";
import { readBody } from "../../tools/web/transport.ts";
import type { Arrival, Visits } from "../../tools/web/visits.ts";

const IMAGE_TYPES = "image/png, image/jpeg, image/webp, image/gif, */*;q=0.5";

/** The file that a source names, unless it is a web address. */
export function fileOf({ source }: { source: string }, runtime: Runtime): string | undefined {
  return /^https?:\/\//i.test(source) ? undefined : resolvePath(runtime.ground.workspace, source);
}

export async function readSource(
  source: string,
  visits: Visits,
  context: CallContext,
): Promise<Uint8Array> {
  const { runtime } = context;
  const path = fileOf({ source }, runtime);
  if (path === undefined)
    return visits.get({ address: source, accept: IMAGE_TYPES }, context, download);
  return readImageFile(runtime, path);
}

export async function readImageFile({ files }: Runtime, path: string): Promise<Uint8Array> {
  if ((await statOrSuggest(files, path)).size > MAX_SOURCE_BYTES) throw tooLarge();
  return files.read(path);
}

async function download({ response }: Arrival): Promise<Uint8Array> {
  if (!response.ok) {
    throw new FloeError("http", `The image could not be fetched: HTTP ${response.status}.`);
  }
  const { bytes, isCut } = await readBody(response, MAX_SOURCE_BYTES);
  if (isCut) throw tooLarge();
  return bytes;
}

function tooLarge(): FloeError {
  return new FloeError("too_large", "An image has at most 32 MiB.");
}
