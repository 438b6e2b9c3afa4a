import type { Connection, Preset } from "../../../worker/protocol/client/models.ts";
import { attempt, FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import { keyVariablesOf } from "../../../worker/protocol/key-variables.ts";
import type { ModelRef } from "../../../worker/protocol/model.ts";
import { fullName } from "../../node/find-model.ts";
import { createVariables } from "../../node/variables.ts";
import { explain } from "../words/translate.ts";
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
    chat.say(explain(tried.error, chat.words), "red");
  }
}

async function connect(chat: Chat, place: Connection, preset?: Preset): Promise<ModelRef> {
  const { client, errand } = chat;
  const words = chat.words.chat.setup;
  const { key, variable } = await askForKey(chat, place, preset);
  const connection = { ...place, api_key: key };
  const served = unwrap(
    await errand.run(words.listing, client.query("model.discover", connection)),
  );
  if (served.ok && served.suggestedUrl) connection.base_url = served.suggestedUrl;
  if (!served.ok) chat.say(explain(served.error, chat.words), "yellow");
  const known = served.ok ? served.value : unwrap(await client.query("model.catalogue", place));
  const isSuggested = ({ id }: { id: string }): number => Number(id === preset?.suggestedModel);
  const choices = known
    .toSorted((a, b) => isSuggested(b) - isSuggested(a))
    .map(({ id, name }) => ({ value: id, detail: name }));
  const model_id = await required(chat, { label: words.model, choices, isOpen: true });
  const context_window = known.find(({ id }) => id === model_id)?.contextWindow;
  const draft = { ...connection, model_id, context_window };

  const probe = unwrap(
    await errand.run(words.checking(model_id), client.query("model.test", draft)),
  );
  if (!probe.ok) {
    chat.say(explain(probe.error, chat.words), "red");
    const answer = await required(chat, { label: words.saveAnyway });
    if (!/^y/i.test(answer)) throw new FloeError("bad_config", words.notSaved);
  }
  const base_url = (probe.ok && probe.suggestedUrl) || draft.base_url;
  const keeping = variable && { api_key: "", api_key_env: variable };
  const saved = unwrap(await client.submit("model.save", { ...draft, base_url, ...keeping }));
  chat.say(chat.words.models.saved(fullName(saved)), "green");
  return { provider: saved.provider, model_id: saved.model_id };
}

/** A key that is named by its `variable` is tried, but not stored. */
async function askForKey(
  chat: Chat,
  place: Connection,
  preset?: Preset,
): Promise<{ key?: string; variable?: string }> {
  const words = chat.words.chat.setup;
  const variables = createVariables([chat.workspace, chat.place.root]);
  let usual: string | undefined;
  for (const name of keyVariablesOf(place)) if (await variables.get(name)) usual ??= name;
  const label = `${words.key(preset?.keyUrl)} ${usual ? words.usualKey(usual) : words.noKey}`;
  for (;;) {
    const typed = await required(chat, { label, isSecret: true });
    const variable = /^\$([A-Za-z_]\w*)$/.exec(typed)?.[1];
    if (!variable) return { key: typed || undefined };
    const key = await variables.get(variable);
    if (key) return { key, variable };
    chat.say(words.unset(variable), "red");
  }
}

async function required(chat: Chat, question: Question): Promise<string> {
  const answer = await chat.terminal.ask(question);
  if (answer === undefined) throw new FloeError("cancelled", "");
  return answer;
}
