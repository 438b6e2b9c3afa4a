import { useNavigate } from "@solidjs/router";
import ArrowUp from "lucide-solid/icons/arrow-up";
import Bell from "lucide-solid/icons/bell";
import Paperclip from "lucide-solid/icons/paperclip";
import Square from "lucide-solid/icons/square";
import {
  createEffect,
  createMemo,
  createSignal,
  Match,
  on,
  onCleanup,
  onMount,
  Show,
  Suspense,
  Switch,
  type JSX,
} from "solid-js";
import type { Place } from "../../../../worker/protocol/client/files.ts";
import { attempt, type Result, unwrap } from "../../../../worker/protocol/failure.ts";
import { withPins } from "../../../../worker/protocol/pins.ts";
import {
  type CommandContext,
  findCommand,
  runCommand,
  type RunSettings,
} from "../../../../worker/protocol/slash/command.ts";
import { parseInput } from "../../../../worker/protocol/slash/input.ts";
import { pickFiles } from "../../../client/brought-files.ts";
import type { Conversation } from "../../../client/conversation.ts";
import type { Draft } from "../../../client/drafts.ts";
import { useEngine } from "../../../client/engine.ts";
import { t } from "../../../strings/index.ts";
import { Button, IconButton } from "../../../ui/Button.tsx";
import { hasTouchKeyboard } from "../../../ui/keys.ts";
import { toast } from "../../../ui/toast.ts";
import { attach, droppedFiles, type Message, messageOf } from "../../attachments/attach.ts";
import { Pending } from "../../attachments/Pending.tsx";
import { createAvailableCommands } from "../../commands/available.ts";
import type { PageContext } from "../../commands/list.tsx";
import { startShell } from "../../commands/shell.ts";
import { useObjections } from "../../elsewhere/home.ts";
import { permission, setNotifies } from "../../notifications/permission.ts";
import { offerCommands } from "../../palette/state.ts";
import { Pins } from "../../skills/Pins.tsx";
import styles from "./Composer.module.css";
import { Field } from "./Field.tsx";
import { RunPickers } from "./RunPickers.tsx";

interface ComposerProps {
  draft: Draft;
  placeholder: string;
  context: CommandContext;
  /** Where `@` looks for files. */
  place?: Place;
  conversation?: Conversation;
  onSend: (message: Message, asFollowUp: boolean, commandId: string) => Promise<Result<unknown>>;
  /** Given while a task is open. */
  onStop?: () => void;
  ref?: (field: HTMLTextAreaElement) => void;
}

export function Composer(props: ComposerProps): JSX.Element {
  const navigate = useNavigate();
  const { sessions } = useEngine();
  const [sending, setSending] = createSignal(false);
  const [error, setError] = createSignal<string>();
  const [reply, setReply] = createSignal<string>();
  const [dialog, setDialog] = createSignal<Parameters<PageContext["show"]>[0]>();
  const [isDropping, setDropping] = createSignal(false);
  const kind = createMemo(() => parseInput(props.draft.text()).kind);
  const commands = createAvailableCommands(() => props.context);
  const blank = (): boolean =>
    !/\S/.test(props.draft.text()) && props.draft.attached().length === 0;
  const objections = useObjections(() => props.context.sessionId);
  /** A slash command may need no home, and says so itself if it does. */
  const objection = (): string | undefined =>
    kind() === "slash" ? undefined : objections.now(kind() === "shell" ? "shell" : "chat");
  let field: HTMLTextAreaElement | undefined;
  let left = false;

  function focus(): void {
    if (!hasTouchKeyboard()) field?.focus();
  }

  createEffect(on(kind, (now) => now === "slash" && void commands.refresh()));
  createEffect(() => props.draft.settle(sessions.hasAccepted));
  onMount(focus);
  onCleanup(() => (left = true));

  const page = (): PageContext => ({
    ...props.context,
    commands: commands.all,
    send: (text) => deliver(text, false),
    navigate: (path) => {
      navigate(path);
    },
    place: props.place,
    attach: (files) => attach(props.draft, files),
    pin: (skill) => props.draft.setPins([...props.draft.pins(), skill]),
    show: (draw) => void setDialog(() => draw),
  });

  function report(failure?: string, answer?: string): void {
    // A new chat has become a conversation meanwhile.
    if (left && failure) toast(failure, { tone: "danger" });
    setError(failure);
    setReply(answer);
  }

  async function reportFailure(work: Promise<Result<unknown>>): Promise<void> {
    const result = await work;
    report(result.ok ? undefined : result.error.message);
  }

  function take(files: () => File[]): void {
    const draft = props.draft;
    void reportFailure(attempt(() => attach(draft, files())));
    focus();
  }

  async function choose(): Promise<void> {
    const files = await pickFiles();
    if (files.length > 0) take(() => files);
  }

  async function carryOut(text: string, asFollowUp: boolean): Promise<string | undefined> {
    const input = parseInput(text);
    if (input.kind === "slash") {
      if (!findCommand(commands.all(), input.name)) await commands.refresh();
      return runCommand(commands.all(), input, page());
    }
    if (input.kind === "shell") return startShell(input.line, props.context);
    await deliver(text, asFollowUp);
    return undefined;
  }

  async function deliver(text: string, asFollowUp: boolean): Promise<void> {
    const draft = props.draft;
    const attached = draft.attached();
    const pinned = withPins(text.trimEnd(), draft.pins());
    const onSend = props.onSend;
    const message = await messageOf(pinned, attached);
    unwrap(await draft.send((id) => onSend(message, asFollowUp, id)));
    draft.detach(attached);
    draft.setPins([]);
  }

  // The text stays in the field until the engine has accepted it, so a failure loses nothing.
  async function send(asFollowUp: boolean): Promise<void> {
    if (blank() || sending() || objection()) return;
    const draft = props.draft;
    const text = draft.text();
    const isMessage = kind() === "message";
    setSending(true);
    focus();
    const work = carryOut(text, asFollowUp);
    const result = await attempt(() => work);
    setSending(false);
    if (result.ok) {
      draft.remove(text);
      report(undefined, result.value);
    } else {
      report(isMessage ? t.chat.composer.notSent(result.error.message) : result.error.message);
    }
  }

  async function runAside(line: string): Promise<void> {
    const work = carryOut(line, false);
    const result = await attempt(() => work);
    if (result.ok) report(undefined, result.value);
    else report(result.error.message);
  }

  offerCommands({ context: page, refresh: commands.refresh, run: (line) => void runAside(line) });

  function update(change: RunSettings): void {
    const context = props.context;
    void reportFailure(attempt(() => context.update(change)));
  }

  function stop(event: MouseEvent): void {
    // The second half of a double click on Send lands here.
    if (event.detail > 1) return;
    props.onStop?.();
    focus();
  }

  function onDrag(event: DragEvent): void {
    const data = event.dataTransfer;
    if (!data?.types.includes("Files")) return;
    event.preventDefault();
    setDropping(event.type === "dragover");
    if (event.type === "drop") take(() => droppedFiles(data));
  }

  function note(): string | undefined {
    if (!props.draft.kept()) return t.chat.composer.notKept;
    const refusal = !blank() && objection();
    if (refusal) return t.elsewhere.draftKept(refusal);
    return kind() === "shell" ? t.composer.shellHint : reply();
  }

  return (
    <div
      class={styles.composer}
      data-takes-files
      data-dropping={isDropping() ? t.composer.dropHere : undefined}
      data-kind={kind()}
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
    >
      <Pins draft={props.draft} />
      <Pending draft={props.draft} />
      <Field
        ref={(element) => {
          field = element;
          props.ref?.(element);
        }}
        draft={props.draft}
        placeholder={props.placeholder}
        context={page}
        place={props.place}
        conversation={props.conversation}
        onEdit={() => report()}
        onFiles={(files) => take(() => files)}
        onSubmit={(asFollowUp) => void send(asFollowUp)}
      />
      <Switch>
        <Match when={error() ?? note()}>
          <p class={styles.note} role={error() ? "alert" : "status"}>
            {error() ?? note()}
          </p>
        </Match>
        <Match when={props.onStop && !blank() && kind() === "message"}>
          <p class={styles.note}>
            {t.composer.steers}
            <Button size="sm" title={t.composer.followUpKeys} onClick={() => void send(true)}>
              {t.composer.followUp}
            </Button>
          </p>
        </Match>
      </Switch>
      <div class={styles.controls}>
        <IconButton
          size="sm"
          icon={Paperclip}
          label={t.composer.attach}
          onClick={() => void choose()}
        />
        <RunPickers settings={props.context.settings} objections={objections} onChange={update} />
        <span class={styles.actions}>
          <Switch>
            <Match when={!props.onStop || !blank()}>
              <IconButton
                class={styles.send}
                variant="primary"
                icon={ArrowUp}
                label={t.chat.composer.send}
                disabled={blank() || objection() !== undefined}
                busy={sending()}
                onClick={() => void send(false)}
              />
            </Match>
            <Match when={permission() === "default"}>
              <IconButton
                icon={Bell}
                label={t.composer.notifications.offer}
                onClick={(event) => event.detail <= 1 && void setNotifies(true)}
              />
            </Match>
          </Switch>
          <Show when={props.onStop}>
            <IconButton
              class={styles.stop}
              icon={Square}
              label={t.chat.composer.stop}
              onClick={stop}
            />
          </Show>
        </span>
      </div>
      <Suspense>{dialog()?.(() => setDialog(undefined))}</Suspense>
    </div>
  );
}
