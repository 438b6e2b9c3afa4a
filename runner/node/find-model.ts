import type { Client } from "../../worker/protocol/client/index.ts";
import { FloeError, unwrap } from "../../worker/protocol/failure.ts";
import type { ModelRef } from "../../worker/protocol/model.ts";

/** Either half will do, where it fits only one model. */
export interface ModelName {
  provider?: string;
  modelId?: string;
}

export function fullName({ provider, model_id }: ModelRef): string {
  return `${provider}/${model_id}`;
}

/** Among the models of the client's project. Nothing if neither half is given. */
export async function findModel(client: Client, name: ModelName): Promise<ModelRef | undefined> {
  if (name.provider === undefined && name.modelId === undefined) return undefined;
  return onlyFitting(unwrap(await client.query("model.list", {})), name);
}

export function onlyFitting(models: ModelRef[], { provider, modelId }: ModelName): ModelRef {
  const fitting = models.filter(
    (one) =>
      one.provider === (provider ?? one.provider) && one.model_id === (modelId ?? one.model_id),
  );
  const [model, other] = fitting;
  if (model && !other) return { provider: model.provider, model_id: model.model_id };

  const names = (model ? fitting : models).map(fullName).join(", ");
  if (model) throw new FloeError("bad_input", `Name both the provider and the model: ${names}.`);
  const asked = [provider, modelId].filter(Boolean).join("/");
  const known = names && ` The models are ${names}.`;
  throw new FloeError("model_missing", `The model ${asked} is not set up.${known}`);
}
