import { createSignal, untrack } from "solid-js";
import { ID } from "../../worker/protocol/agent-ref.ts";
import type { Client } from "../../worker/protocol/client/index.ts";
import { DEFAULT_PROJECT } from "../../worker/protocol/summary.ts";
import { readPreference, writePreference } from "../ui/preference.ts";

const remembered = readPreference("project") ?? "";
const [project, setProject] = createSignal(ID.test(remembered) ? remembered : DEFAULT_PROJECT);

/** The project that this tab shows. A new tab starts in the one that was chosen last. */
export { project };

export function switchProject(projectId: string): void {
  setProject(projectId);
  writePreference("project", projectId === DEFAULT_PROJECT ? "" : projectId);
}

/** Adds this tab's project to every input. An operation that is not about a project drops it. */
export function inShownProject(client: Client): Client {
  const placed = <Input>(input: Input): Input => ({ projectId: untrack(project), ...input });
  return {
    submit: (name, input, id) => client.submit(name, placed(input), id),
    query: (name, input) => client.query(name, placed(input)),
    subscribe: (topic, listener) => client.subscribe(topic, listener),
  };
}
