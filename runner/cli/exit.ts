import type { Failure } from "../../worker/protocol/failure.ts";

export const EXIT = {
  done: 0,
  failed: 1,
  usage: 2,
  /** A model, key or configuration file is missing or wrong. */
  setup: 3,
  /** The task reached a limit before it was done. */
  capped: 4,
  /** Another process is writing the session. */
  busy: 5,
};

const BY_CODE: Partial<Record<string, number>> = {
  bad_input: EXIT.usage,
  no_benchmark: EXIT.usage,
  no_session: EXIT.usage,
  auth: EXIT.setup,
  bad_client_type: EXIT.setup,
  bad_config: EXIT.setup,
  bad_key: EXIT.setup,
  bad_url: EXIT.setup,
  confined: EXIT.setup,
  key_missing: EXIT.setup,
  model_missing: EXIT.setup,
  busy: EXIT.busy,
  not_owner: EXIT.busy,
};

export function exitCodeOf({ code }: Failure): number {
  return BY_CODE[code] ?? EXIT.failed;
}
