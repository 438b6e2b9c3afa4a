import { For, type JSX, Show } from "solid-js";
import { t } from "../../strings/index.ts";
import { Page, Section } from "../../ui/Page.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { SyncSection } from "../sync/SyncSection.tsx";
import styles from "./Devices.module.css";
import { LinkForm } from "./LinkForm.tsx";
import { RunnerCard } from "./RunnerCard.tsx";
import { useDevices } from "./runners.ts";

export default function DevicesPage(): JSX.Element {
  const say = t.devices;
  const devices = useDevices();
  return (
    <Page title={say.title}>
      <Show when={devices.runners} fallback={<Loading />}>
        <SyncSection />
        <Show when={devices.runners?.length}>
          <Section title={say.runners}>
            <ul class={styles.runners} aria-label={say.runners}>
              <For each={devices.runners}>{(runner) => <RunnerCard runner={runner} />}</For>
            </ul>
          </Section>
        </Show>
        <LinkForm />
      </Show>
    </Page>
  );
}
