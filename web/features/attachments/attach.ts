import { objectionTo, type Upload } from "../../../worker/protocol/attachments.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";
import { withAttachments } from "../../../worker/protocol/markers.ts";
import type { Attached, Draft } from "../../client/drafts.ts";
import { t } from "../../strings/index.ts";

export interface Message {
  text: string;
  uploads: Upload[];
}

const isFile = (one: Attached): one is File => one instanceof File;

/** Adds all of the files or, by throwing, none. Their sizes are checked before they are read. */
export function attach(draft: Draft, files: File[]): void {
  const objection = objectionTo([...draft.attached().filter(isFile), ...files]);
  if (objection) throw new FloeError("too_large", objection);
  draft.attach(files);
}

export async function messageOf(text: string, attached: Attached[]): Promise<Message> {
  const stored = attached.flatMap((one) => (isFile(one) ? [] : [one]));
  const uploads = await Promise.all(attached.filter(isFile).map(read));
  return { text: withAttachments(text, stored), uploads };
}

async function read(file: File): Promise<Upload> {
  const buffer = await file.arrayBuffer().catch(() => {
    throw new FloeError("unreadable", t.composer.unreadable(file.name));
  });
  return { name: file.name, bytes: new Uint8Array(buffer) };
}

export function droppedFiles({ items, files }: DataTransfer): File[] {
  const folder = [...items].map((item) => item.webkitGetAsEntry()).find((one) => one?.isDirectory);
  if (folder) throw new FloeError("unreadable", t.composer.unreadable(folder.name));
  return [...files];
}

/** Office programs put a picture of the selection beside its text, and the text is what is meant. */
export function pastedFiles(data: DataTransfer): File[] {
  const isSelection = data.types.includes("text/html") && /\S/.test(data.getData("text/plain"));
  const isCopiedImage = /^(?:https?|file|blob|data):\S+$/.test(data.getData("text/plain"));
  return isSelection && !isCopiedImage ? [] : [...data.files];
}
