import { For, type JSX } from "solid-js";
import type { ApprovalRule } from "../../../worker/protocol/approval-rules.ts";
import { t } from "../../strings/index.ts";
import { revealHidden } from "../../ui/plain-text.ts";
import styles from "./permissions.module.css";

/** Shows the very rules that Allow will save. */
export function AlwaysAllow(props: {
  rules: ApprovalRule[];
  onChange: (checked: boolean) => void;
}): JSX.Element {
  return (
    <label class={styles.always}>
      <input type="checkbox" onChange={(event) => props.onChange(event.currentTarget.checked)} />
      <span>
        {t.permissions.always}
        <For each={props.rules}>
          {(rule) => (
            <>
              {" "}
              {t.permissions.verbs[rule.kind]} <code>{revealHidden(rule.pattern)}</code>
            </>
          )}
        </For>
      </span>
    </label>
  );
}
