import { Show, type JSX } from "solid-js";
import type { Failure } from "../../worker/protocol/failure.ts";
import { Callout } from "./Callout.tsx";

/** Without a failure it draws nothing. */
export function FailureNote(props: {
  failure: Failure | undefined;
  title?: string;
  class?: string;
}): JSX.Element {
  return (
    <Show when={props.failure}>
      {(failure) => (
        <Callout tone="danger" title={props.title} class={props.class}>
          {failure().message}
        </Callout>
      )}
    </Show>
  );
}
