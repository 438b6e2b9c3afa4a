import { For, type JSX } from "solid-js";
import type { ApprovalRule } from "../../../worker/protocol/approval-rules.ts";
import { t } from "../../strings/index.ts";
import { revealHidden } from "../../ui/plain-text.ts";
import styles from "./permissions.module.css";

const LONG_PATH = 80;

/** Shows the rules that Allow will save. */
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
          {(rule, index) => (
            <>
              {lead(rule, props.rules[index() - 1])}{" "}
              <code title={revealHidden(rule.pattern)}>{revealHidden(shortened(rule))}</code>
            </>
          )}
        </For>
      </span>
    </label>
  );
}

/** Rules of one kind share their verb. */
function lead(rule: ApprovalRule, before: ApprovalRule | undefined): string {
  const verb = t.permissions.verbs[rule.kind];
  if (!before) return ` ${verb}`;
  return before.kind === rule.kind ? t.permissions.comma : `${t.permissions.or} ${verb}`;
}

/** A folder deep in a runner's data would fill a phone's screen. A command is never cut. */
function shortened({ kind, pattern }: ApprovalRule): string {
  if ((kind !== "write" && kind !== "read") || pattern.length <= LONG_PATH) return pattern;
  return pattern.replace(/^((?:\/[^/]+){3})\/.+((?:\/[^/]+){2})$/, "$1/…$2");
}
