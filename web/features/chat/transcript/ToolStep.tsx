import Bot from "lucide-solid/icons/bot";
import FilePen from "lucide-solid/icons/file-pen";
import FilePlus from "lucide-solid/icons/file-plus";
import FileText from "lucide-solid/icons/file-text";
import Image from "lucide-solid/icons/image";
import Monitor from "lucide-solid/icons/monitor";
import Globe from "lucide-solid/icons/globe";
import PanelRight from "lucide-solid/icons/panel-right";
import Search from "lucide-solid/icons/search";
import Terminal from "lucide-solid/icons/square-terminal";
import Wrench from "lucide-solid/icons/wrench";
import { createMemo, Match, Show, Switch, type JSX } from "solid-js";
import type { ToolItem, ToolState } from "../../../../worker/protocol/transcript-items.ts";
import { t } from "../../../strings/index.ts";
import { Button } from "../../../ui/Button.tsx";
import { DiffStat, DiffView } from "../../../ui/DiffView.tsx";
import { formatCount } from "../../../ui/format.ts";
import { lastWords, revealHidden, terminalText } from "../../../ui/plain-text.ts";
import { formatArguments, summarizeCall, type CallSummary, toolLabel } from "../tool-call.ts";
import { Duration, Elapsed } from "./Elapsed.tsx";
import styles from "./Step.module.css";
import { Step, type Fold } from "./Step.tsx";
import { useViewing } from "./viewing.ts";

const ICONS = {
  read: FileText,
  look: Image,
  screenshot: Monitor,
  write: FilePlus,
  edit: FilePen,
  run: Terminal,
  input: Terminal,
  kill: Terminal,
  fetch: Globe,
  search: Search,
  delegate: Bot,
  wait: Bot,
};

const TONES: Partial<Record<ToolState, "active" | "warning" | "danger">> = {
  streaming: "active",
  running: "active",
  awaiting_approval: "warning",
  denied: "warning",
  interrupted: "warning",
  failed: "danger",
};

const FILE_ACTIONS = ["read", "write", "edit"];
const SUBJECT_LENGTH = 200;
const PREVIEW_LENGTH = 2000;
/** Arguments that have streamed for this long show their size, as a sign of progress. */
const LONG_ARGUMENTS = 500;

export function ToolStep(props: Fold & { tool: ToolItem }): JSX.Element {
  const { openFile } = useViewing();
  const text = t.transcript.tools;
  const call = createMemo(() =>
    summarizeCall(props.tool.name, props.tool.arguments, props.tool.state === "streaming"),
  );
  // A command that ends with an error code has failed, though the tool did its job.
  const state = (): ToolState =>
    props.tool.state === "completed" && props.tool.exitCode ? "failed" : props.tool.state;

  function look(): { icon: typeof Wrench; label: string } {
    const { action } = call();
    return action
      ? { icon: ICONS[action], label: text[action] }
      : { icon: Wrench, label: toolLabel(props.tool.name) };
  }

  function status(): string | undefined {
    const { exitCode, arguments: json } = props.tool;
    if (state() === "failed" && exitCode) return text.exitCode(exitCode);
    if (props.tool.processId) return t.processes.inBackground;
    if (state() === "streaming" && json.length > LONG_ARGUMENTS)
      return text.written(formatCount(json.length));
    const names: Partial<Record<ToolState, string>> = text.states;
    return names[state()];
  }

  function file(): string | undefined {
    const { action = "", subject } = call();
    return FILE_ACTIONS.includes(action) && state() === "completed" ? subject : undefined;
  }

  function open(event: MouseEvent): void {
    const path = file();
    if (!path) return;
    event.stopPropagation();
    openFile(path);
  }

  function preview(): string | undefined {
    if (state() === "denied") return props.tool.denialReason?.slice(0, PREVIEW_LENGTH);
    if (!["running", "failed", "interrupted"].includes(state())) return undefined;
    return lastWords(props.tool.output.slice(-PREVIEW_LENGTH));
  }

  return (
    <Step
      icon={look().icon}
      label={look().label}
      tone={TONES[state()]}
      preview={preview()}
      expanded={props.expanded}
      onToggle={props.onToggle}
      summary={
        <>
          <code
            class={styles.subject}
            title={call().purpose}
            data-opens={file() !== undefined}
            onClick={open}
          >
            {call().subject.slice(0, SUBJECT_LENGTH)}
          </code>
          <Show when={state() === "completed" && props.tool.change}>
            {(change) => <DiffStat change={change()} />}
          </Show>
          <Show when={status()}>
            <span class={styles.state}>{status()}</span>
          </Show>
          <Switch>
            <Match when={state() === "running" && props.tool.startedAt}>
              {(startedAt) => <Elapsed since={startedAt()} marksSlow />}
            </Match>
            <Match when={props.tool.durationMs}>{(ms) => <Duration ms={ms()} marksSlow />}</Match>
          </Switch>
        </>
      }
    >
      <ToolDetails tool={props.tool} call={call()} />
      <Show when={file()}>
        <Button class={styles.open} size="sm" variant="ghost" icon={PanelRight} onClick={open}>
          {t.files.open}
        </Button>
      </Show>
    </Step>
  );
}

function ToolDetails(props: { tool: ToolItem; call: CallSummary }): JSX.Element {
  const text = t.transcript.tools;
  const completed = (): boolean => props.tool.state === "completed";
  const output = createMemo(() => terminalText(props.tool.output));
  return (
    <div class={styles.card}>
      <Switch>
        <Match when={props.tool.change}>{(change) => <DiffView change={change()} />}</Match>
        <Match when={props.call.action === "run" && props.call.subject}>
          <pre class={styles.command} tabIndex={0}>
            {revealHidden(props.call.subject)}
          </pre>
        </Match>
        <Match when={!(props.call.action === "read" && completed())}>
          <pre tabIndex={0}>{formatArguments(props.tool.arguments)}</pre>
        </Match>
      </Switch>
      <Switch>
        <Match when={props.tool.denialReason}>
          {(reason) => <p>{text.deniedBecause(reason())}</p>}
        </Match>
        <Match when={props.tool.change && completed()}>{undefined}</Match>
        <Match when={output()}>
          <pre class={styles.output} data-live={props.tool.state === "running"} tabIndex={0}>
            {output()}
          </pre>
        </Match>
        <Match when={completed()}>
          <p class={styles.output}>{text.noOutput}</p>
        </Match>
      </Switch>
    </div>
  );
}
