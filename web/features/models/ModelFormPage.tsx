import { useLocation, useNavigate } from "@solidjs/router";
import Cpu from "lucide-solid/icons/cpu";
import { createMemo, Show, untrack, type JSX } from "solid-js";
import type { ModelView, Preset } from "../../../worker/protocol/client/models.ts";
import { isSameModel, type ModelRef } from "../../../worker/protocol/model.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button, ButtonLink } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { Page } from "../../ui/Page.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { RouteField } from "../devices/RouteField.tsx";
import { FailureAdvice } from "./FailureAdvice.tsx";
import { KeyField } from "./fields.tsx";
import { FigureFields } from "./FigureFields.tsx";
import { createModelForm } from "./form.ts";
import { valuesFromLink, valuesFromModel, type FormValues } from "./form-values.ts";
import { ModelField } from "./ModelField.tsx";
import styles from "./ModelForm.module.css";
import { ListingNote, TestNote } from "./outcomes.tsx";
import { ProviderFields } from "./ProviderFields.tsx";
import { SignInButton } from "./SignInButton.tsx";

/** `/models/new`, filled from the link, and `/models/edit`, which names an entry in its query. */
export default function ModelFormPage(): JSX.Element {
  const { client, models } = useEngine();
  const location = useLocation();
  const { value: presets } = createAnswer(() => client.query("model.presets", {}));
  const isEdit = createMemo(() => /\/edit\/?$/.test(location.pathname));
  const isListed = createMemo(() => models.list() !== undefined);

  // The form starts again for another link, but not when the list changes under it.
  const content = createMemo(() => {
    const [link, known, editing] = [new URLSearchParams(location.search), presets(), isEdit()];
    if (!known || !isListed()) return <Loading />;
    return untrack(() => {
      if (!editing) return <Form initial={valuesFromLink(link, known)} presets={known} />;
      const ref = { provider: link.get("provider") ?? "", model_id: link.get("model_id") ?? "" };
      const model = models.list()?.find((one) => isSameModel(one, ref));
      return model ? (
        <Form initial={valuesFromModel(model)} presets={known} replaces={ref} />
      ) : (
        <Gone />
      );
    });
  });

  return <Page title={isEdit() ? t.models.form.editTitle : t.models.add}>{content()}</Page>;
}

interface FormProps {
  initial: FormValues;
  presets: Preset[];
  replaces?: ModelRef;
}

function Form(props: FormProps): JSX.Element {
  const say = t.models.form;
  const { models } = useEngine();
  const navigate = useNavigate();
  const form = untrack(() => createModelForm(props.initial, props.presets, props.replaces));

  /** The entry that saving would write over. */
  const existing = (): ModelView | undefined => {
    const named = { provider: form.values.provider.trim(), model_id: form.values.modelId.trim() };
    if (form.saving()) return undefined;
    return models.list()?.find((model) => isSameModel(model, props.replaces ?? named));
  };
  const losesKey = (): boolean =>
    existing()?.maskedKey !== undefined &&
    existing()?.baseUrl !== form.values.baseUrl &&
    !form.savedKey() &&
    form.values.key === "";

  async function save(event: SubmitEvent & { currentTarget: HTMLFormElement }): Promise<void> {
    event.preventDefault();
    const fields = event.currentTarget;
    const isFirst = !models.list()?.length;
    if (await form.save()) navigate(isFirst ? "/" : "/models", { replace: true });
    else fields.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }

  function testAt(baseUrl: string): void {
    form.change({ baseUrl });
    void form.test();
  }

  return (
    <form class={styles.form} onSubmit={(event) => void save(event)}>
      <ProviderFields form={form} presets={props.presets} />
      <RouteField runner={form.values.runner} onChange={(runner) => form.change({ runner })} />
      <SignInButton form={form} />
      <KeyField form={form} />
      <ModelField form={form} />
      <ListingNote form={form} />
      <FigureFields form={form} />
      <Show when={!props.replaces && existing()}>
        <Callout>{say.replaces}</Callout>
      </Show>
      <Show when={losesKey()}>
        <Callout tone="warning">{say.keyLeftBehind}</Callout>
      </Show>
      <div class={styles.actions}>
        <Button type="submit" variant="primary" busy={form.saving()}>
          {say.save}
        </Button>
        <Button busy={form.testing.busy()} onClick={() => void form.test()}>
          {t.models.test}
        </Button>
        <ButtonLink href="/models" variant="ghost">
          {t.common.cancel}
        </ButtonLink>
      </div>
      <Show when={form.saveFailure() ?? form.testing.outcome()} keyed>
        <div
          ref={(note) => queueMicrotask(() => note.scrollIntoView({ block: "nearest" }))}
          class={styles.result}
        >
          <Show
            when={form.saveFailure()}
            fallback={
              <TestNote
                outcome={form.testing.outcome()}
                provider={form.values.provider}
                onUseUrl={testAt}
              />
            }
          >
            {(failure) => <FailureAdvice error={failure()} />}
          </Show>
        </div>
      </Show>
    </form>
  );
}

function Gone(): JSX.Element {
  const say = t.models.form;
  return (
    <EmptyState
      icon={Cpu}
      title={say.gone.title}
      actions={<ButtonLink href="/models">{say.back}</ButtonLink>}
    >
      {say.gone.text}
    </EmptyState>
  );
}
