import type { Connection, Preset } from "../../../worker/protocol/client/models.ts";
import { attempt, FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import type { ModelRef } from "../../../worker/protocol/model.ts";
import type { Chat } from "./chat.ts";
import type { Question } from "./terminal/terminal.ts";

const OWN_ENDPOINT = "custom";

/** Asks for a provider, a key and a model, and saves them once the model has answered. */
export async function setUpModel(chat: Chat): Promise<ModelRef | undefined> {
  const words = chat.words.chat.setup;
  const presets = unwrap(await chat.client.query("model.presets", {}));
  const choices = [
    ...presets.map(({ id, name, baseUrl }) => ({ value: id, label: name, detail: baseUrl })),
    { value: OWN_ENDPOINT, label: words.other },
  ];
  for (let address: string | undefined; ;) {
    const provider = await chat.terminal.ask({ label: words.provider, choices });
    if (provider === undefined) return undefined;
    const preset = presets.find(({ id }) => id === provider);
    const tried = await attempt(async () => {
      if (preset?.kind !== "hosted") {
        address = await required(chat, {
          label: words.address,
          initial: preset?.baseUrl ?? address,
        });
      }
      const base_url =
        preset?.kind === "hosted" || address === preset?.baseUrl ? undefined : address;
      return connect(chat, { provider, base_url }, preset);
    });
    if (tried.ok) return tried.value;
    if (tried.error.code === "cancelled") return undefined;
    chat.say(tried.error.message, "red");
  }
}

async function connect(chat: Chat, place: Connection, preset?: Preset): Promise<ModelRef> {
  const { client } = chat;
  const words = chat.words.chat.setup;
  const typedKey = await required(chat, { label: words.key(preset?.keyUrl), isSecret: true });
  const connection = { ...place, api_key: typedKey || undefined };
  chat.say(words.listing, "dim");
  const served = unwrap(await client.query("model.discover", connection));
  if (served.ok && served.suggestedUrl) connection.base_url = served.suggestedUrl;
  if (!served.ok) chat.say(served.error.message, "yellow");
  const known = served.ok ? served.value : unwrap(await client.query("model.catalogue", place));
  const isSuggested = ({ id }: { id: string }): number => Number(id === preset?.suggestedModel);
  const choices = known
    .toSorted((a, b) => isSuggested(b) - isSuggested(a))
    .map(({ id, name }) => ({ value: id, detail: name }));
  const model_id = await required(chat, { label: words.model, choices, isOpen: true });
  const context_window = known.find(({ id }) => id === model_id)?.contextWindow;
  const draft = { ...connection, model_id, context_window };

  chat.say(words.checking(model_id), "dim");
  const probe = unwrap(await client.query("model.test", draft));
  if (!probe.ok) {
    chat.say(probe.error.message, "red");
    const answer = await required(chat, { label: words.saveAnyway });
    if (!/^y/i.test(answer)) throw new FloeError("bad_config", words.notSaved);
  }
  const base_url = (probe.ok && probe.suggestedUrl) || draft.base_url;
  const saved = unwrap(await client.submit("model.save", { ...draft, base_url }));
  chat.say(chat.words.models.saved(`${saved.provider}/${saved.model_id}`), "green");
  return { provider: saved.provider, model_id: saved.model_id };
}

async function required(chat: Chat, question: Question): Promise<string> {
  const answer = await chat.terminal.ask(question);
  if (answer === undefined) throw new FloeError("cancelled", "");
  return answer;
}
