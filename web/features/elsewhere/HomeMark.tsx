import CloudOff from "lucide-solid/icons/cloud-off";
import MonitorSmartphone from "lucide-solid/icons/monitor-smartphone";
import { Show, type JSX } from "solid-js";
import { Dynamic } from "solid-js/web";
import { t } from "../../strings/index.ts";
import styles from "./Elsewhere.module.css";
import { type Home, isOutOfReach } from "./home.ts";

/** In a list: the conversation is on another device. */
export function HomeMark(props: { home: Home | undefined }): JSX.Element {
  const { states } = t.elsewhere;
  const label = ({ state, name }: Home): string =>
    states[state === "here" || state === "connecting" ? "online" : state](name);
  return (
    <Show when={props.home}>
      {(home) => (
        <span class={styles.mark} role="img" aria-label={label(home())} title={label(home())}>
          <Dynamic component={isOutOfReach(home()) ? CloudOff : MonitorSmartphone} />
        </span>
      )}
    </Show>
  );
}
