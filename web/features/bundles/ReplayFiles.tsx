import { createMemo, Match, Show, Switch, type JSX } from "solid-js";
import { VList } from "virtua/solid";
import type { ReplayFile } from "../../../worker/protocol/client/bundles.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import styles from "./Replay.module.css";
import { AttachedFile, StepFile } from "./ReplayFile.tsx";

const TONES = { added: "success", modified: "accent", removed: "danger" } as const;
const ROW_HEIGHT = 30;

interface ReplayFilesProps {
  session: SessionSummary;
  checkpoint?: number;
  /** That of the step before. */
  since?: number;
  /** As the agent wrote it. Without one, the pane follows what each step changes. */
  chosen?: string;
  onChoose: (path: string) => void;
}

function changeOf({ now, change }: ReplayFile): keyof typeof TONES | undefined {
  if (!change) return undefined;
  if (!now) return "removed";
  return change.before ? "modified" : "added";
}

export function ReplayFiles(props: ReplayFilesProps): JSX.Element {
  const { client } = useEngine();
  const text = t.bundles.replay;
  const answer = createAnswer(() => {
    const [checkpoint, since] = [props.checkpoint, props.since];
    if (checkpoint === undefined) return undefined;
    return client.query("replay.files", { sessionId: props.session.id, checkpoint, since });
  });
  const files = createMemo(() => {
    const all = props.checkpoint === undefined ? [] : answer.value();
    return all?.toSorted((a, b) => Number(!a.change) - Number(!b.change));
  });
  const followed = createMemo<string | undefined>(
    (last) => files()?.find(({ change }) => change)?.path ?? last,
  );
  const path = (): string | undefined =>
    props.chosen
      ?.replace(`${props.session.imported?.workspace ?? props.session.workspace}/`, "")
      .replace(/^(\/workspace|\.)\//, "") ?? followed();
  const file = (): ReplayFile | undefined => files()?.find((one) => one.path === path());
  const attachment = (): string | undefined =>
    /\/scratchpad\/(?:session-[^/]+\/)?(.+)/.exec(path() ?? "")?.[1];

  return (
    <section class={styles.files} aria-label={text.files}>
      <h2>{text.files}</h2>
      <Switch fallback={<Loading />}>
        <Match when={props.checkpoint === undefined}>
          <p>{text.noCheckpoint}</p>
        </Match>
        <Match when={answer.failure()}>
          {(failure) => <p role="alert">{failure().message}</p>}
        </Match>
        <Match when={files()?.length === 0}>
          <p>{text.noFiles}</p>
        </Match>
        <Match when={files()}>
          {(list) => (
            <div class={styles.list} style={{ height: `${list().length * ROW_HEIGHT}px` }}>
              <VList data={list()} itemSize={ROW_HEIGHT}>
                {(one) => (
                  <button
                    style={{ height: `${ROW_HEIGHT}px` }}
                    aria-current={one.path === path()}
                    onClick={() => props.onChoose(one.path)}
                  >
                    <span class="truncate">{one.path}</span>
                    <Show when={changeOf(one)}>
                      {(change) => <Badge tone={TONES[change()]}>{text.changes[change()]}</Badge>}
                    </Show>
                  </button>
                )}
              </VList>
            </div>
          )}
        </Match>
      </Switch>
      <div class={styles.viewer} tabIndex={0}>
        <Switch>
          <Match when={file()}>
            {(one) => <StepFile sessionId={props.session.id} file={one()} />}
          </Match>
          <Match when={attachment()}>
            {(name) => <AttachedFile sessionId={props.session.id} name={name()} />}
          </Match>
          <Match when={props.chosen && path()}>{(absent) => <p>{text.absent(absent())}</p>}</Match>
          <Match when={files()?.length}>
            <p>{text.choose}</p>
          </Match>
        </Switch>
      </div>
    </section>
  );
}
