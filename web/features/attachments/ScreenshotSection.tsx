import { createSignal, onMount, Show, type JSX } from "solid-js";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Callout } from "../../ui/Callout.tsx";
import { Section } from "../../ui/Page.tsx";
import { toastFailure, valueOrToast } from "../../ui/toast.ts";
import { Toggle } from "../../ui/Toggle.tsx";
import { canCapture } from "./capture.ts";

export function ScreenshotSection(): JSX.Element {
  const { client } = useEngine();
  const text = t.composer.screenshots;
  const [isEnabled, setEnabled] = createSignal<boolean>();
  onMount(() => void valueOrToast(client.query("screenshot.isEnabled", {})).then(setEnabled));

  async function change(enabled: boolean): Promise<void> {
    setEnabled(enabled);
    if (!(await toastFailure(client.submit("screenshot.enable", { enabled }))))
      setEnabled(!enabled);
  }

  return (
    <Section title={text.title} description={text.description}>
      <Show when={canCapture()} fallback={<Callout>{text.unsupported}</Callout>}>
        <Toggle
          label={text.enable}
          checked={isEnabled() ?? false}
          disabled={isEnabled() === undefined}
          onChange={(enabled) => void change(enabled)}
        />
      </Show>
    </Section>
  );
}
