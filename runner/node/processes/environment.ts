import { PROVIDER_KEY_VARIABLES } from "../../../worker/protocol/key-variables.ts";

/** Nobody is there to page, edit or type a password, and output is read as plain text. */
const UNATTENDED = {
  PAGER: "cat",
  GIT_PAGER: "cat",
  MANPAGER: "cat",
  AWS_PAGER: "",
  EDITOR: "true",
  VISUAL: "true",
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS_REQUIRE: "never",
  DEBIAN_FRONTEND: "noninteractive",
  PYTHONUNBUFFERED: "1",
  TERM: "dumb",
  NO_COLOR: "1",
};

/** A dev server that inherited `PORT` would try to take Floe's own. */
const OWN_VARIABLE = /^(PORT|FORCE_COLOR|FLOE_(?!HOME$).*)$/;

/** This process's variables, without Floe's own settings, the providers' keys and `hidden`. */
export function inheritedEnvironment(
  hidden: Iterable<string> = [],
  env = process.env,
): NodeJS.ProcessEnv {
  const dropped = new Set([...PROVIDER_KEY_VARIABLES, ...hidden]);
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !dropped.has(name) && !OWN_VARIABLE.test(name)),
  );
}

export function commandEnvironment(
  hidden?: Iterable<string>,
  env = process.env,
): NodeJS.ProcessEnv {
  return { ...inheritedEnvironment(hidden, env), ...UNATTENDED };
}
