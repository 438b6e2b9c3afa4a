// Answers with bytes that an agent or an upload made. None may run as a page of the API's origin.
import { isUtf8 } from "node:buffer";
import { getMimeType } from "hono/utils/mime";
import { nameOf } from "../../../worker/protocol/paths.ts";
import type { HttpContext } from "./route.ts";

/** Without `allow-same-origin`, the page has an opaque origin. */
const SANDBOX = "sandbox allow-scripts allow-popups allow-modals allow-forms";
const TEXT = "text/plain; charset=utf-8";
const BYTES = "application/octet-stream";
const INERT_IMAGE = /\.(png|jpe?g|gif|webp)$/i;

/** `plain` shows a page's source, and `preview` runs it in a sandbox. */
export type Manner = "plain" | "preview" | "download" | "scratch";

export function sendFile(
  http: HttpContext,
  file: { path: string; bytes: Uint8Array; type?: string },
  manner: Manner,
): Response {
  const { path, bytes, type: real = typeOf(path, bytes) } = file;
  // Any XML can hold XHTML, and so a script.
  const canRun = /html|xml/.test(real);
  const isSaved = manner === "download" || (manner === "scratch" && !INERT_IMAGE.test(path));
  const disguise = manner === "scratch" && isSaved ? BYTES : manner === "plain" && canRun && TEXT;
  return http.body(bytes as Uint8Array<ArrayBuffer>, 200, {
    "Content-Type": disguise || real,
    "Content-Disposition": `${isSaved ? "attachment" : "inline"}; filename*=UTF-8''${encodeName(nameOf(path))}`,
    ...(manner === "preview" && canRun && { "Content-Security-Policy": SANDBOX }),
  });
}

/** Percent-encodes all that RFC 8187 does not allow in a header's parameter. */
export function encodeName(name: string): string {
  const escape = (character: string): string =>
    `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(name.toWellFormed()).replace(/['()*]/g, escape);
}

function typeOf(path: string, bytes: Uint8Array): string {
  if (/\.md$/i.test(path)) return "text/markdown; charset=utf-8";
  // The table takes TypeScript for video.
  const listed = /\.ts$/i.test(path) ? undefined : getMimeType(path);
  return listed ?? (isUtf8(bytes) && !bytes.includes(0) ? TEXT : BYTES);
}
