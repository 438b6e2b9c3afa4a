import { prepareImage } from "../../compose/images.ts";
import type { FeatureHost, LiveSession } from "../../feature.ts";
import { askAside } from "../../models/aside.ts";
import { FloeError } from "../../protocol/failure.ts";
import { type UserImage, userMessage } from "../../protocol/messages.ts";
import { readProjectConfig } from "../../state/project-config.ts";
import type { Outcome } from "../../tools/tool.ts";
import system from "./describe.md?raw";

const MAX_DESCRIPTION_TOKENS = 4096;

export type Look = (bytes: Uint8Array, signal: AbortSignal, question?: string) => Promise<Outcome>;

/** Shows an image to the session's model or, if that reads only text, to the vision model. */
export function lookFor({ files, models, shrinkImage }: FeatureHost, session: LiveSession): Look {
  return async (bytes, signal, question) => {
    const { url, size } = await prepareImage(bytes, shrinkImage);
    const { settings, projectId } = session.journal.summary;
    if ((await models.open(settings.model, projectId)).vision !== false) {
      return { output: `[image, ${size}]`, images: [url] };
    }

    const { vision_model } = await readProjectConfig(files, projectId);
    if (!vision_model) {
      const advice = "The user can choose one under Models, or with floe config model vision";
      throw new FloeError("model_missing", `No vision model is set up to read images. ${advice}.`);
    }
    const model = await models.open(vision_model, projectId);
    const image: UserImage = {
      type: "image_url",
      role: "user",
      image_url: url,
      stop_reason: "completed",
    };
    const asked = userMessage(question?.trim().toWellFormed() || "Describe this image in detail.");
    const { text, ending, usage } = await askAside(
      model,
      {
        purpose: "vision",
        system,
        parts: [image, asked],
        thinkingLevel: "none",
        maxOutputTokens: MAX_DESCRIPTION_TOKENS,
        idleTimeoutMs: 60_000,
      },
      signal,
    );
    if (usage) await session.record(usage);
    if (ending.status === "failed") {
      const { code, message } = ending.failure;
      throw new FloeError(code, `The vision model ${model.ref.model_id} failed: ${message}`);
    }
    return { output: text };
  };
}
