import ShieldCheck from "lucide-solid/icons/shield-check";
import { Show, type JSX } from "solid-js";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { toastFailure } from "../../ui/toast.ts";
import styles from "./Elsewhere.module.css";
import { useObjections } from "./home.ts";

/** Tells whoever could lift it why the agent asks more than its approval mode says. */
export function Restraint(props: { session: SessionSummary }): JSX.Element {
  const say = t.elsewhere.restraint;
  const { client } = useEngine();
  const objections = useObjections(() => props.session.id);

  function lift(): void {
    const { id: sessionId, settings } = props.session;
    const { approval_mode } = settings;
    void toastFailure(client.submit("session.update", { sessionId, approval_mode }));
  }

  return (
    <Show when={!objections.now("shell") && props.session.settings.restrained_for}>
      {(name) => (
        <div class={styles.bar}>
          <ShieldCheck />
          <div class={styles.content}>
            <p>{say.text(name())}</p>
            <Button size="sm" onClick={lift}>
              {say.lift}
            </Button>
          </div>
        </div>
      )}
    </Show>
  );
}
