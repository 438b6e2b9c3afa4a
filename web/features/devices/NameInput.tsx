import { type JSX, untrack } from "solid-js";
import { t } from "../../strings/index.ts";
import { Input } from "../../ui/Field.tsx";
import { isComposing } from "../../ui/keys.ts";

/** Enter or leaving it saves, and Escape gives up. `onDone` gets a name only if it has changed. */
export function NameInput(props: { name: string; onDone: (name?: string) => void }): JSX.Element {
  const before = untrack(() => props.name);
  let isDone = false;
  function finish(typed: string): void {
    if (isDone) return;
    isDone = true;
    props.onDone(typed.trim() && typed !== before ? typed : undefined);
  }
  return (
    <Input
      // A closing menu hands the focus back to its button first.
      ref={(input) => setTimeout(() => input.select())}
      aria-label={t.devices.newName}
      maxLength={60}
      value={before}
      onBlur={(event) => finish(event.currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key === "Enter" && !isComposing(event)) finish(event.currentTarget.value);
        if (event.key === "Escape") finish(before);
      }}
    />
  );
}
