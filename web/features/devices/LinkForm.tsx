import { useNavigate } from "@solidjs/router";
import { createSignal, type JSX } from "solid-js";
import { fragmentIn } from "../../../worker/protocol/sync-link.ts";
import { useEngine } from "../../client/engine.ts";
import { explain } from "../../client/explain.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { CopyButton } from "../../ui/CopyButton.tsx";
import { Field, Input } from "../../ui/Field.tsx";
import { Section } from "../../ui/Page.tsx";
import styles from "./Devices.module.css";
import { readLink } from "./link-kinds.ts";

/** How to get a link, and a place to paste one: an installed app is not always offered links. */
export function LinkForm(): JSX.Element {
  const say = t.devices.add;
  const { client } = useEngine();
  const navigate = useNavigate();
  const [link, setLink] = createSignal("");
  const [problem, setProblem] = createSignal<string>();

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const fragment = fragmentIn(link());
    const read = await readLink(client, fragment, "runner");
    if (read.ok) navigate(`/pair#${fragment}`);
    else setProblem(explain(read.error).message);
  }

  return (
    <Section title={say.title} description={say.text}>
      <div class={styles.command}>
        <code>{say.command}</code>
        <CopyButton text={say.command} label={say.copy} />
      </div>
      <form onSubmit={(event) => void submit(event)}>
        <Field label={say.link} hint={say.linkHint} error={problem()}>
          {(control) => (
            <div class={styles.paste}>
              <Input
                {...control}
                autocomplete="off"
                spellcheck={false}
                value={link()}
                onInput={(event) => {
                  setLink(event.currentTarget.value);
                  setProblem(undefined);
                }}
              />
              <Button type="submit">{say.submit}</Button>
            </div>
          )}
        </Field>
      </form>
    </Section>
  );
}
