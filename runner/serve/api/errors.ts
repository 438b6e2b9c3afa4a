import type { ContentfulStatusCode } from "hono/utils/http-status";
import { FloeError } from "../../../worker/protocol/failure.ts";
import { isFileErrorCode } from "../../../worker/protocol/file-error.ts";

/** A failure whose answer the route has chosen. */
export class Refusal extends FloeError {
  constructor(
    readonly status: ContentfulStatusCode,
    code: string,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(code, message);
  }
}

export function badRequest(message: string): Refusal {
  return new Refusal(400, "bad_request", message);
}

/** `kind` is one word, such as "session". */
export function notFound(kind: string, name: string): Refusal {
  return new Refusal(404, `${kind}_not_found`, `There is no ${kind} ${JSON.stringify(name)}.`);
}

/** The status of an engine's failure, and its name in the API where that differs. */
const ANSWERS: Partial<Record<string, [ContentfulStatusCode, string?]>> = {
  bad_input: [400, "bad_request"],
  key_missing: [400],
  no_workspace: [400],
  EACCES: [400, "path_forbidden"],
  ELOOP: [400, "bad_path"],
  no_session: [404, "session_not_found"],
  no_project: [404, "project_not_found"],
  no_agent: [404, "agent_not_found"],
  no_skill: [404, "skill_not_found"],
  ENOENT: [404, "path_not_found"],
  busy: [409, "task_in_progress"],
  empty_context: [409, "nothing_to_compact"],
  no_exchange: [409, "nothing_to_fork"],
  name_taken: [409],
  model_exists: [409],
  conflict: [409],
  confined: [409],
  not_owner: [409],
  queue_full: [409],
  too_large: [413],
  storage_full: [507],
};

export function refusalOf(thrown: unknown): Refusal {
  if (thrown instanceof Refusal) return thrown;
  const code = thrown instanceof FloeError ? thrown.code : "internal";
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  if (code === "model_missing") {
    // The engine's own advice names a page of the app.
    const advice = "Add it with `floe config model add`, or with PUT on the project's /models.";
    return new Refusal(400, code, message.replace(/ Add (it|one) .*$/, ` ${advice}`));
  }
  const answer = ANSWERS[code];
  if (answer) return new Refusal(answer[0], answer[1] ?? code, message);
  if (isFileErrorCode(code)) return new Refusal(400, "bad_path", message);
  return new Refusal(/^(bad|archive)_/.test(code) ? 400 : 500, code, message);
}
