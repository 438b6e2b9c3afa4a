import Hand from "lucide-solid/icons/hand";
import { createMemo, createSignal, Match, Show, Switch, type JSX } from "solid-js";
import { unwrap } from "solid-js/store";
import type { ToolItem } from "../../../worker/protocol/transcript-items.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Button } from "../../ui/Button.tsx";
import { DiffStat, DiffView } from "../../ui/DiffView.tsx";
import { Input } from "../../ui/Field.tsx";
import { isComposing } from "../../ui/keys.ts";
import { revealHidden } from "../../ui/plain-text.ts";
import { toastFailure } from "../../ui/toast.ts";
import { giveScreenshot } from "../attachments/give-screenshot.ts";
import { AlwaysAllow } from "../permissions/AlwaysAllow.tsx";
import { useHome, useObjections } from "../elsewhere/home.ts";
import styles from "./Approval.module.css";
import { formatArguments, summarizeCall, toolLabel } from "./tool-call.ts";

const MAX_REASON_LENGTH = 10_000;

interface ApprovalProps {
  sessionId: string;
  tool: ToolItem;
  /** The subagent whose call it is. */
  asker?: string;
  onAnswer: () => void;
}

/** Sits above the composer, in sight wherever the transcript is scrolled. It never takes focus. */
export function Approval(props: ApprovalProps): JSX.Element {
  const { client, sessions } = useEngine();
  const text = t.transcript.approval;
  const call = createMemo(() => summarizeCall(props.tool.name, props.tool.arguments));
  const [reason, setReason] = createSignal("");
  const [always, setAlways] = createSignal(false);
  const [answered, setAnswered] = createSignal(false);

  const home = useHome(() => props.sessionId);
  const objections = useObjections(() => props.sessionId);

  function note(): string | undefined {
    const away = home()?.state === "online" ? undefined : home()?.name;
    if (answered() && away) return t.elsewhere.delivering(away);
    return objections.soon("chat") ?? (objections.soon("shell") && t.elsewhere.onlyDeny);
  }

  function question(): string {
    const { action } = call();
    return action ? text.questions[action] : text.other(toolLabel(props.tool.name));
  }

  function context(): string {
    const { action, subject, purpose, folder } = call();
    if (props.tool.outside) return t.permissions.outside(props.tool.outside);
    if (props.tool.change) return props.tool.change.path;
    // Any other address comes with the offer of a rule.
    const fetches = action === "fetch" || (action === "look" && /^https?:\/\//i.test(subject));
    if (fetches) return props.tool.offer ? "" : t.web.isPrivate;
    if (!action) return "";
    if (action !== "run") return subject;
    return [folder && text.inFolder(folder), purpose].filter(Boolean).join(" · ");
  }

  async function answer(decision: "allow" | "deny"): Promise<void> {
    const why = (decision === "deny" && reason().trim()) || undefined;
    setAnswered(true);
    props.onAnswer();
    const input = {
      sessionId: props.sessionId,
      toolCallId: props.tool.callId,
      decision,
      reason: why,
      seen: sessions.get(props.sessionId)?.length,
    };
    if (decision === "allow" && call().action === "screenshot") {
      if (!(await toastFailure(giveScreenshot(client, input)))) return void setAnswered(false);
    }
    if (decision === "allow" && always()) {
      await toastFailure(
        client.submit("rules.change", {
          sessionId: input.sessionId,
          add: unwrap(props.tool.offer),
        }),
      );
    }
    setAnswered(await toastFailure(client.submit("session.approve", input)));
  }

  function onPress(decision: "allow" | "deny", event: MouseEvent): void {
    // The second half of a double click would answer the next question unread.
    if (event.detail <= 1) void answer(decision);
  }

  function denyOnEnter(event: KeyboardEvent): void {
    if (event.key !== "Enter" || isComposing(event) || !reason().trim()) return;
    event.preventDefault();
    void answer("deny");
  }

  return (
    <section class={styles.approval} aria-label={text.label}>
      <div class={styles.question}>
        <Hand />
        <h2>{question()}</h2>
        <Show when={props.asker}>
          {(name) => <Badge>{t.control.subagents.asks(name())}</Badge>}
        </Show>
        <span class={styles.context}>{revealHidden(context())}</span>
        <Show when={props.tool.change}>{(change) => <DiffStat change={change()} />}</Show>
      </div>
      <div class={styles.subject}>
        <Switch
          fallback={<pre tabIndex={0}>{revealHidden(formatArguments(props.tool.arguments))}</pre>}
        >
          <Match when={call().action === "screenshot"}>
            <pre tabIndex={0}>{t.composer.screenshots.description}</pre>
          </Match>
          <Match when={props.tool.change}>{(change) => <DiffView change={change()} />}</Match>
          <Match when={["run", "fetch"].includes(call().action ?? "") && call().subject}>
            <pre tabIndex={0}>{revealHidden(call().subject)}</pre>
          </Match>
        </Switch>
      </div>
      <Show when={!objections.soon("shell") && props.tool.offer}>
        {(offer) => <AlwaysAllow rules={offer()} onChange={setAlways} />}
      </Show>
      <Show when={note()}>
        <p class={styles.note} role="status">
          {note()}
        </p>
      </Show>
      <div class={styles.answer} hidden={objections.soon("chat") !== undefined}>
        <Input
          aria-label={text.reasonLabel}
          placeholder={text.reasonPlaceholder}
          maxLength={MAX_REASON_LENGTH}
          onInput={(event) => setReason(event.currentTarget.value)}
          onKeyDown={denyOnEnter}
        />
        <Button disabled={answered()} onClick={(event) => onPress("deny", event)}>
          {text.deny}
        </Button>
        <Button
          variant="primary"
          disabled={answered() || objections.soon("shell") !== undefined}
          onClick={(event) => onPress("allow", event)}
        >
          {text.allow}
        </Button>
      </div>
    </section>
  );
}
