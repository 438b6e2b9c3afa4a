// Turns a task's input parts into the engine's message.
import { ATTACHMENT_LIMITS, type Upload } from "../../../worker/protocol/attachments.ts";
import { type Attachment, withAttachments } from "../../../worker/protocol/markers.ts";
import { badRequest, Refusal } from "./errors.ts";
import { fromBase64, MB } from "./input.ts";
import type { TaskInputPart } from "./schemas/sessions.ts";

const { count, fileBytes, totalBytes } = ATTACHMENT_LIMITS;
const DATA_URL = /^data:([^,]{0,200});base64,/i;

/** Every limit is checked here, before the engine writes anything. */
export function messageOf(parts: TaskInputPart[]): { text: string; uploads: Upload[] } {
  if (parts.filter(({ type }) => type !== "text").length > count) {
    throw new Refusal(413, "too_many_files", `A message holds at most ${count} files and images.`);
  }
  const texts: string[] = [];
  const files: Upload[] = [];
  const images: Upload[] = [];
  const linked: Attachment[] = [];
  for (const part of parts) {
    if (part.type === "text") texts.push(part.text);
    else if (part.type === "file") files.push(decode(part.fileName, part.dataUrl));
    // The server fetches nothing for a request. The agent can, under its approval mode.
    else if (/^https?:/i.test(part.imageUrl)) linked.push(linkTo(part.imageUrl));
    else images.push(decodeImage(part.imageUrl));
  }
  if (files.reduce((sum, { bytes }) => sum + bytes.length, 0) > totalBytes) {
    const problem = `The files of one message hold at most ${totalBytes / MB} MB together.`;
    throw new Refusal(413, "payload_too_large", problem);
  }
  return { text: withAttachments(texts.join("\n\n"), linked), uploads: [...files, ...images] };
}

function decode(name: string, url: string): Upload {
  const start = DATA_URL.exec(url)?.[0];
  if (!start) throw badRequest(`${name} must be sent as a base64 data: URL.`);
  const bytes = fromBase64(url.slice(start.length), name);
  if (bytes.length <= fileBytes) return { name, bytes };
  const problem = `${name} is over the ${fileBytes / MB} MB of an attachment.`;
  throw new Refusal(413, "file_too_large", `${problem} Put larger files in the workspace.`);
}

function decodeImage(url: string): Upload {
  const kind = /^data:image\/(png|jpe?g|gif|webp|bmp);/i.exec(url)?.[1];
  if (kind) return decode(`image.${kind.toLowerCase()}`, url);
  throw badRequest("An image is an http(s) URL, or a data: URL of a PNG, JPEG, GIF, WebP or BMP.");
}

function linkTo(url: string): Attachment {
  if (URL.canParse(url)) return { kind: "image", path: new URL(url).href };
  throw badRequest("An image's URL is not valid.");
}
