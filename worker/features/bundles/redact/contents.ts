// Secrets in a file's bytes, whatever its encoding.
import { gunzipSync } from "fflate";
import { readArchive } from "../../../protocol/archive/index.ts";
import { isGzip } from "../../../protocol/archive/tar.ts";
import { attempt } from "../../../protocol/failure.ts";
import { decodeText } from "../../../state/text.ts";
import { decodeExactly } from "../../../state/encoding.ts";
import { fromBase64 } from "./views.ts";

export type Content =
  /** `encode` gives the file's own encoding back, with its byte order mark and line ends. */
  | { kind: "text"; text: string; encode: (text: string) => Uint8Array }
  /** All that can be read in it, and in the files that it packs. */
  | { kind: "binary"; texts: string[] };

const MAX_NESTING = 2;
const PACKED_LIMITS = { bytes: 50_000_000, entries: 5000 };

export async function readContent(bytes: Uint8Array, depth = 0): Promise<Content> {
  const shown = decodeText(bytes);
  const exact = shown.includes("\0") ? undefined : await attempt(() => decodeExactly(bytes, shown));
  // Binary data with many zeros passes for UTF-16, in which its ASCII would not be found.
  const strings = new TextDecoder().decode(bytes);
  const isMisread = strings.includes("\0") && /[ -~]{6}/.test(strings);
  if (exact?.ok && !isMisread) return { kind: "text", ...exact.value };

  const texts = [strings, strings.replaceAll("\0", "")].map(wordsIn);
  const packed = depth < MAX_NESTING && (await attempt(() => unpack(bytes)));
  for (const { path, bytes: inner } of packed && packed.ok ? packed.value : []) {
    texts.push(path, ...textsOf(await readContent(inner, depth + 1)));
  }
  return { kind: "binary", texts };
}

export function textsOf(content: Content): string[] {
  return content.kind === "text" ? [content.text] : content.texts;
}

/** Such as a comment among its metadata. */
export function wordsInPicture(dataUrl: string): string {
  const digits = dataUrl.slice(dataUrl.indexOf(",") + 1).replaceAll("=", "");
  return wordsIn(fromBase64(digits));
}

/** As `strings` finds them. A shorter run is noise, in which a short value would turn up by chance. */
function wordsIn(data: string): string {
  return data.match(/[^\p{Cc}\uFFFD]{6,65536}/gu)?.join("\n") ?? "";
}

/** Zip, which office documents are too, tar, and one gzipped file. */
async function unpack(bytes: Uint8Array): Promise<{ path: string; bytes: Uint8Array }[]> {
  const archive = await attempt(() => readArchive(bytes, PACKED_LIMITS));
  if (archive.ok) return archive.value;
  if (!isGzip(bytes)) return [];
  const size = new DataView(bytes.buffer, bytes.byteOffset).getUint32(bytes.length - 4, true);
  const out = new Uint8Array(Math.min(size, PACKED_LIMITS.bytes));
  return [{ path: "", bytes: gunzipSync(bytes, { out }) }];
}
