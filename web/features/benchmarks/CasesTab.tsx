import { useLocation } from "@solidjs/router";
import FlaskConical from "lucide-solid/icons/flask-conical";
import Pencil from "lucide-solid/icons/pencil";
import Plus from "lucide-solid/icons/plus";
import Trash from "lucide-solid/icons/trash";
import { createEffect, createSignal, Index, on, Show, type JSX } from "solid-js";
import type { BenchmarkCase } from "../../../worker/protocol/benchmarks.ts";
import type { CaseContents } from "../../../worker/protocol/client/benchmarks.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { useQuery } from "../../ui/address-query.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Button, IconButton } from "../../ui/Button.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { toastFailure, valueOrToast } from "../../ui/toast.ts";
import shared from "../agents/Agents.module.css";
import { refOf } from "./address.ts";
import { CaseDialog } from "./CaseDialog.tsx";
import type { BenchmarkTabProps } from "./tabs.ts";

const BLANK: CaseContents = { statement: "", rubric: "", check: "", heldOut: false, files: [] };

/** A malformed case has only its name. */
type Listed = Partial<BenchmarkCase> & { name: string };

export default function CasesTab(props: BenchmarkTabProps): JSX.Element {
  const { cases: text, scoredBy } = t.benchmarks;
  const { client } = useEngine();
  const query = useQuery<"case">();
  const location = useLocation<{ notes: string[] }>();
  const [editing, setEditing] = createSignal<{ name?: string; contents: CaseContents }>();
  const [doomed, setDoomed] = createSignal<string>();
  const listed = (): Listed[] => [
    ...props.benchmark.cases,
    ...props.benchmark.problems.flatMap((problem) => (problem.case ? { name: problem.case } : [])),
  ];

  async function open(name: string): Promise<void> {
    const contents = await valueOrToast(
      client.query("case.get", { ...refOf(props.benchmark), name }),
    );
    if (contents) setEditing({ name, contents });
  }

  function close(): void {
    setEditing(undefined);
    query.set({ case: undefined });
  }

  createEffect(
    on(
      () => query.text("case"),
      (name) => name && void open(name),
    ),
  );

  const add = (): JSX.Element => (
    <Button icon={Plus} onClick={() => setEditing({ contents: BLANK })}>
      {text.new}
    </Button>
  );

  return (
    <>
      <Show
        when={listed().length > 0}
        fallback={
          <EmptyState icon={FlaskConical} title={text.emptyTitle} actions={add()}>
            {text.emptyText}
          </EmptyState>
        }
      >
        <ul class={shared.list} aria-label={t.benchmarks.tabs.cases}>
          <Index each={listed()}>
            {(one) => (
              <li>
                <div class={shared.about}>
                  <strong>{one().title ?? one().name}</strong>
                  <span>
                    {one().name}{" "}
                    <Show
                      when={one().scoredBy}
                      fallback={<Badge tone="warning">{text.malformed}</Badge>}
                    >
                      {(kind) => <Badge>{scoredBy[kind()]}</Badge>}
                    </Show>{" "}
                    <Show when={one().heldOut}>
                      <Badge tone="accent" title={t.benchmarks.heldOutHint}>
                        {t.benchmarks.heldOut}
                      </Badge>
                    </Show>
                  </span>
                </div>
                <IconButton
                  icon={Pencil}
                  label={text.edit(one().name)}
                  onClick={() => void open(one().name)}
                />
                <IconButton
                  icon={Trash}
                  label={text.delete(one().name)}
                  onClick={() => setDoomed(one().name)}
                />
              </li>
            )}
          </Index>
        </ul>
        <div>{add()}</div>
      </Show>
      <Show when={editing()} keyed>
        {(one) => (
          <CaseDialog
            benchmark={props.benchmark}
            {...one}
            notes={location.state?.notes}
            onClose={close}
          />
        )}
      </Show>
      <Show when={doomed()} keyed>
        {(name) => (
          <ConfirmDialog
            danger
            title={t.benchmarks.deleteTitle(name)}
            confirmLabel={t.benchmarks.delete}
            onConfirm={() =>
              void toastFailure(client.submit("case.delete", { ...refOf(props.benchmark), name }))
            }
            onClose={() => setDoomed(undefined)}
          >
            {text.deleteText}
          </ConfirmDialog>
        )}
      </Show>
    </>
  );
}
