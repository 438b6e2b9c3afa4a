import { createMemo, createSignal, type Accessor } from "solid-js";
import { createStore } from "solid-js/store";
import type { ModelFacts, ModelView, Preset } from "../../../worker/protocol/client/models.ts";
import type { Failure } from "../../../worker/protocol/failure.ts";
import type { ModelRef } from "../../../worker/protocol/model.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import {
  limitsAndPrices,
  problemsOf,
  toConnection,
  toDraft,
  type FormValues,
  type Problems,
} from "./form-values.ts";
import { createTrial, type Outcome, type Trial } from "./trial.ts";

/** The state of a form that sets up one model, shared by the Models page and the first screen. */
export interface ModelForm {
  values: FormValues;
  change(values: Partial<FormValues>): void;
  preset: Accessor<Preset | undefined>;
  /** Empty until the person first tries to go on. */
  problems: Accessor<Problems>;
  /** The mask of the saved key that is used while none is typed. */
  savedKey: Accessor<string | undefined>;
  /** What the endpoint listed, or until it is asked, the catalogue's models. */
  choices: Accessor<ModelFacts[]>;
  /** What the catalogue knows of the chosen model. */
  known: Accessor<ModelFacts | undefined>;
  choose(modelId: string): void;
  listing: Trial<ModelFacts[]>;
  list: () => Promise<Outcome<ModelFacts[]> | undefined>;
  testing: Trial<{ durationMs: number }>;
  test: () => Promise<Outcome<unknown> | undefined>;
  saving: Accessor<boolean>;
  saveFailure: Accessor<Failure | undefined>;
  save(): Promise<ModelView | undefined>;
}

const CONNECTION_FIELDS = ["provider", "clientType", "baseUrl", "key", "dropsKey", "runner"];

export function createModelForm(
  initial: FormValues,
  presets: Preset[],
  replaces?: ModelRef,
): ModelForm {
  const { client, models } = useEngine();
  const [values, setValues] = createStore({ ...initial });
  const [checked, setChecked] = createSignal(false);
  const [saving, setSaving] = createSignal(false);
  const [saveFailure, setSaveFailure] = createSignal<Failure>();
  const listing = createTrial<ModelFacts[]>();
  const testing = createTrial<{ durationMs: number }>();

  const catalogue = createAnswer(() =>
    client.query("model.catalogue", { provider: values.provider }),
  );
  const savedKey = createAnswer(() =>
    client.query("model.savedKey", {
      ...toConnection({ ...values, key: "" }, replaces),
      model_id: values.modelId,
    }),
  );
  const inCatalogue = (id: string): ModelFacts | undefined =>
    catalogue.value()?.find((model) => model.id === id.trim());

  const choices = createMemo(() => {
    const listed = listing.outcome();
    if (!listed?.ok) return catalogue.value() ?? [];
    return listed.value.map((model) => inCatalogue(model.id) ?? model);
  });

  function change(changed: Partial<FormValues>): void {
    setValues(changed);
    setSaveFailure(undefined);
    testing.reset();
    if (CONNECTION_FIELDS.some((field) => field in changed)) listing.reset();
  }

  /** A listed model's figures are stored with it, unless the catalogue keeps them up to date. */
  function choose(modelId: string): void {
    const figuresOf = (id: string): ModelFacts | undefined =>
      inCatalogue(id) ? undefined : choices().find((model) => model.id === id.trim());
    const filled = Object.entries(limitsAndPrices(figuresOf(values.modelId) ?? {}));
    const next = limitsAndPrices(figuresOf(modelId) ?? {});
    // A figure that the person or a link gave stays.
    const untouched = (filled as [keyof FormValues, unknown][])
      .filter(([field, value]) => values[field] === value || values[field] === "")
      .map(([field]) => [field, next[field]] as const);
    change({ modelId, ...Object.fromEntries(untouched) });
  }

  function isValid(): boolean {
    setChecked(true);
    return Object.keys(problemsOf(values)).length === 0;
  }

  async function list(): Promise<Outcome<ModelFacts[]> | undefined> {
    const outcome = await listing.run(
      client.query("model.discover", toConnection(values, replaces)),
    );
    if (outcome?.ok) choose(values.modelId);
    return outcome;
  }

  async function test(): Promise<Outcome<unknown> | undefined> {
    if (!isValid()) return undefined;
    return testing.run(client.query("model.test", toDraft(values, replaces)));
  }

  async function save(): Promise<ModelView | undefined> {
    if (!isValid()) return undefined;
    setSaving(true);
    const result = await client.submit("model.save", toDraft(values, replaces));
    if (result.ok) await models.refresh();
    setSaving(false);
    setSaveFailure(result.ok ? undefined : result.error);
    return result.ok ? result.value : undefined;
  }

  return {
    values,
    change,
    preset: () => presets.find((preset) => preset.id === values.provider),
    problems: () => (checked() ? problemsOf(values) : {}),
    savedKey: () => (values.dropsKey || savedKey.failure() ? undefined : savedKey.value()),
    choices,
    known: () => inCatalogue(values.modelId),
    choose,
    listing,
    list,
    testing,
    test,
    saving,
    saveFailure,
    save,
  };
}
