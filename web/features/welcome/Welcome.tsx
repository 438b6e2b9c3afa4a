import { A } from "@solidjs/router";
import { createSignal, For, lazy, Show, Suspense, type JSX } from "solid-js";
import type { Preset } from "../../../worker/protocol/client/models.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Callout } from "../../ui/Callout.tsx";
import { Logo } from "../../ui/Logo.tsx";
import { Page } from "../../ui/Page.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { TourOffer } from "./TourOffer.tsx";
import styles from "./Welcome.module.css";

const QuickConnect = lazy(() => import("../models/QuickConnect.tsx"));
const OnDeviceSetup = lazy(() => import("../models/on-device/OnDeviceSetup.tsx"));

/** The first screen. It gives way to a new chat as soon as a model exists. */
export default function Welcome(): JSX.Element {
  const say = t.welcome;
  const { client, models } = useEngine();
  const { value: presets } = createAnswer(() => client.query("model.presets", {}));
  const [chosen, setChosen] = createSignal<Preset | "on-device">();

  const providers = (kind: Preset["kind"]): JSX.Element => (
    <For each={presets()?.filter((preset) => preset.kind === kind)}>
      {(preset) => (
        <button type="button" aria-pressed={chosen() === preset} onClick={() => setChosen(preset)}>
          {preset.name}
        </button>
      )}
    </For>
  );

  return (
    <Page>
      <div class={styles.welcome}>
        <header class={styles.intro}>
          <Logo size={40} />
          <h1>{say.title}</h1>
          <p>{say.lead}</p>
        </header>
        <Show when={models.failure()}>
          {(failure) => (
            <Callout tone="danger" title={t.models.unreadable}>
              <p>{failure().message}</p>
            </Callout>
          )}
        </Show>
        <section class={styles.card} aria-label={say.connect}>
          <h2>{say.connect}</h2>
          <div class={styles.providers}>
            <Show when={presets()} fallback={<Loading />}>
              <div role="group" aria-label={say.hosted}>
                <h3>{say.hosted}</h3>
                {providers("hosted")}
                <A href="/models/new?provider=custom">{say.other}</A>
              </div>
              <div role="group" aria-label={say.local}>
                <h3>{say.local}</h3>
                <button
                  type="button"
                  aria-pressed={chosen() === "on-device"}
                  onClick={() => setChosen("on-device")}
                >
                  {t.onDevice.offer}
                </button>
                {providers("local")}
              </div>
            </Show>
          </div>
          <Show when={chosen()} keyed>
            {(preset) => (
              <div class={styles.connect}>
                <Suspense fallback={<Loading />}>
                  {preset === "on-device" ? (
                    <OnDeviceSetup purpose="chat" />
                  ) : (
                    <QuickConnect preset={preset} />
                  )}
                </Suspense>
              </div>
            )}
          </Show>
        </section>
        <TourOffer />
      </div>
    </Page>
  );
}
