import { type JSX, Show } from "solid-js";
import { WEBCONTAINER } from "../../../worker/protocol/runtime-offers.ts";
import { t } from "../../strings/index.ts";
import { Section } from "../../ui/Page.tsx";
import { Toggle } from "../../ui/Toggle.tsx";
import { containerSetting, setContainerSetting } from "../../webcontainer/setting.ts";
import styles from "./ContainerSection.module.css";
import { RuntimeTest } from "./RuntimeTest.tsx";

const TERMS = "https://webcontainers.io/enterprise";

export function ContainerSection(): JSX.Element {
  const text = t.runtimes.settings;
  const isOn = (): boolean => containerSetting() === "on";
  return (
    <Section title={text.title} description={text.description}>
      <Toggle
        label={text.enable}
        checked={isOn()}
        onChange={(on) => setContainerSetting(on ? "on" : "off")}
      />
      <Show when={isOn()} fallback={<p class={styles.note}>{text.whenOff}</p>}>
        <p class={styles.note}>
          {text.licence}{" "}
          <a href={TERMS} target="_blank" rel="noreferrer">
            {text.terms}
          </a>
        </p>
        <RuntimeTest runtime={WEBCONTAINER} />
      </Show>
    </Section>
  );
}
