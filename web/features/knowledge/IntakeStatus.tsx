import Plus from "lucide-solid/icons/plus";
import { For, Show, type JSX } from "solid-js";
import type { Added, DocumentView } from "../../../worker/protocol/client/knowledge.ts";
import type { Result } from "../../../worker/protocol/failure.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { formatList, formatShare } from "../../ui/format.ts";
import { Progress } from "../../ui/Progress.tsx";
import type { Intake } from "./intake.ts";

export function AddButton(props: { intake: Intake }): JSX.Element {
  let input: HTMLInputElement | undefined;
  return (
    <>
      <Button variant="primary" icon={Plus} onClick={() => input?.click()}>
        {t.knowledge.add}
      </Button>
      <input
        ref={(element) => (input = element)}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          void props.intake.addFiles([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

/** `quiet` leaves out the plain successes, where a list shows them anyway. */
export function IntakeStatus(props: { intake: Intake; quiet?: boolean }): JSX.Element {
  const isPlain = (outcome: Result<Added>): boolean =>
    outcome.ok && !outcome.value.warning && !outcome.value.replaced;
  return (
    <>
      <For each={props.intake.outcomes().filter((one) => !props.quiet || !isPlain(one))}>
        {noteOn}
      </For>
      <Show when={props.intake.progress()}>
        {(progress) => (
          <Progress
            label={t.knowledge.stages[progress().stage](progress().name)}
            detail={formatShare(progress().done / progress().total)}
            share={progress().done / progress().total}
            onCancel={() => props.intake.cancel()}
          />
        )}
      </Show>
    </>
  );
}

function noteOn(outcome: Result<Added>): JSX.Element {
  if (!outcome.ok) return <Callout tone="danger">{outcome.error.message}</Callout>;
  const { name, replaced, warning } = outcome.value;
  const done = t.knowledge[replaced ? "replaced" : "added"](
    name,
    formatList(extentOf(outcome.value)),
  );
  const text = warning ? `${done} ${t.knowledge.noVectors(warning)}` : done;
  return <Callout tone={warning ? "warning" : "success"}>{text}</Callout>;
}

export function extentOf({ pages, passages, emptyPages }: DocumentView): string[] {
  return [
    ...(pages ? [t.knowledge.pages(pages)] : []),
    t.knowledge.passages(passages),
    ...(emptyPages ? [t.knowledge.emptyPages(emptyPages)] : []),
  ];
}
