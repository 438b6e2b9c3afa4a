// What a program gives to `run`, and what the engine is sent for it.
import { imageHeader } from "../../worker/index.ts";
import type { Upload } from "../../worker/protocol/attachments.ts";
import { FloeError } from "../../worker/protocol/failure.ts";
import type { UserImage } from "../../worker/protocol/messages.ts";
import type { Prompt } from "../node/conversation.ts";
import { modelMessage, type OmniMessage } from "./messages.ts";

export interface Goal {
  /** In tokens: uncached input and output. By default there is none. */
  budget?: number;
}

const DATA_URL = /^data:[^,]*;base64,/i;

/** From a file's bytes or a `data:` URL. */
export function userImage(image: Uint8Array | string): OmniMessage<UserImage> {
  const { bytes, type } = readImage(image);
  const mediaType = type === "jpg" ? "image/jpeg" : `image/${type}`;
  return modelMessage({
    type: "image_url",
    role: "user",
    image_url: `data:${mediaType};base64,${Buffer.from(bytes).toString("base64")}`,
    stop_reason: "completed",
  });
}

export function promptOf(messages: OmniMessage[], goal?: Goal): Prompt {
  const texts: string[] = [];
  const uploads: Upload[] = [];
  if (!Array.isArray(messages)) throw notMessages();
  for (const message of messages as Partial<OmniMessage>[]) {
    const payload = message.type === "model_msg" ? message.payload : undefined;
    if (payload?.type === "text" && payload.role === "user") texts.push(payload.text);
    else if (payload?.type === "image_url") {
      const { bytes, type } = readImage(payload.image_url);
      uploads.push({ name: `image.${type}`, bytes });
    } else throw notMessages();
  }
  const text = texts.join("\n\n");
  if (goal) return { objective: text, budget: goal.budget, uploads };
  return messages.length > 0 ? { text, uploads } : undefined;
}

function readImage(image: Uint8Array | string): { bytes: Uint8Array; type: string } {
  if (typeof image === "string" && !DATA_URL.test(image)) {
    const advice = "For a file in the workspace, write @PATH in the text.";
    throw new FloeError("bad_input", `An image is given as bytes or a base64 data: URL. ${advice}`);
  }
  const bytes =
    typeof image === "string" ? Buffer.from(image.replace(DATA_URL, ""), "base64") : image;
  const type = imageHeader(bytes)?.type;
  if (type) return { bytes, type };
  throw new FloeError("bad_input", "That is not a PNG, JPEG, GIF, WebP or BMP image.");
}

function notMessages(): FloeError {
  return new FloeError(
    "bad_input",
    "run() takes a list of messages made with userText() or userImage().",
  );
}
