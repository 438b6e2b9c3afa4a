import { onMount, untrack, type JSX } from "solid-js";
import { Input } from "./Field.tsx";
import { isComposing } from "./keys.ts";

interface RenameInputProps {
  label: string;
  name: string;
  maxLength: number;
  /** `name` is given only if it has changed. */
  onFinish: (name: string | undefined, byKey: boolean) => void;
}

/** Renames in place. Enter or leaving it saves, and Escape gives up. */
export function RenameInput(props: RenameInputProps): JSX.Element {
  // Read once, so that a name which arrives meanwhile does not replace the typing.
  const before = untrack(() => props.name);
  let input: HTMLInputElement | undefined;
  let finished = false;

  onMount(() => {
    input?.focus();
    input?.select();
  });

  // Removing the field blurs it, which must not save an edit that was just cancelled.
  function finish(save: boolean, byKey: boolean): void {
    if (finished) return;
    finished = true;
    const typed = input?.value.trim();
    props.onFinish(save && typed && typed !== before ? typed : undefined, byKey);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    finish(event.key === "Enter", true);
  }

  return (
    <Input
      ref={(element) => (input = element)}
      aria-label={props.label}
      maxLength={props.maxLength}
      value={before}
      onKeyDown={onKeyDown}
      onBlur={() => finish(true, false)}
    />
  );
}
