import { type JSX, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Spinner } from "../../ui/Spinner.tsx";
import { faultOf, lookOf, useOffer } from "../runtimes/offers.ts";
import { ServerButton } from "../runtimes/ServerButton.tsx";
import styles from "./Chat.module.css";

export function RuntimeBadge(props: { runtime: string }): JSX.Element {
  const offer = useOffer(() => props.runtime);
  const look = (): ReturnType<typeof lookOf> => lookOf(props.runtime);
  return (
    <>
      <Show when={offer()}>{(known) => <ServerButton servers={known().servers ?? []} />}</Show>
      <Show
        when={faultOf(offer())}
        fallback={
          <Badge title={look().text}>
            <Show
              when={offer()?.state === "starting"}
              fallback={<Dynamic component={look().icon} />}
            >
              <Spinner label={t.runtimes.starting} />
            </Show>
            <span class={styles.runtime}>{look().name}</span>
          </Badge>
        }
      >
        {(fault) => (
          <Badge tone="warning" title={`${fault()} ${t.runtimes.fallback}`}>
            <Dynamic component={look().icon} />
            {t.runtimes.unavailable(look().name)}
          </Badge>
        )}
      </Show>
    </>
  );
}
