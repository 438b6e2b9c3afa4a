import type { Draft } from "../draft.ts";
import { fieldsOf, isText, itemsOf, numberOf } from "../wire.ts";
import type { Splitter, WireEvent } from "./protocol.ts";

/** Each line of the body is an event. */
export function splitLines(onEvent: (text: string) => void): Splitter {
  let rest = "";
  return {
    feed(text) {
      const lines = (rest + text).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) onEvent(line);
    },
    end: () => onEvent(rest),
  };
}

export function readOllama(draft: Draft): (event: WireEvent) => void {
  let calls = 0;
  return (event) => {
    const { thinking, content, tool_calls } = fieldsOf(event.message);
    // The mark lets thinking be sent back, to this model only.
    if (isText(thinking) && draft.textOf("thinking") === undefined) {
      draft.write("thinking", "thinking", thinking);
      draft.sign("thinking", "thinking", { reasoning_field: "thinking" });
    } else {
      draft.write("thinking", "thinking", thinking);
    }
    draft.write("text", "text", content);
    // A call arrives whole, and older versions give it no id.
    for (const call of itemsOf(tool_calls)) {
      const { name, arguments: given } = fieldsOf(call.function);
      const key = calls++;
      draft.openCall(key, isText(name) ? name : "", call.id);
      draft.writeArguments(key, isText(given) ? given : JSON.stringify(given ?? {}));
    }
    if (event.done !== true) return;
    draft.finish = event.done_reason === "length" ? "length" : "stop";
    const [input, output = 0] = [event.prompt_eval_count, event.eval_count].map(numberOf);
    const cached = numberOf(event.prompt_eval_cached_count) ?? 0;
    if (input !== undefined) draft.usage = { input, output, cached, cacheCreation: 0 };
  };
}
