// What the command line and the server keep in a data root, outside the engine.
import { History, historyPath } from "../../../runner/cli/chat/terminal/history.ts";
import { storeLanguage } from "../../../runner/cli/words/index.ts";
import { Account, ADMIN } from "../../../runner/serve/api/auth/account.ts";
import { systemClock } from "../../../worker/clock.ts";

// Old sets hold these, so they never change.
export const PASSWORD = "a made-up password";
export const TYPED = "When is high water?\n满潮";

/** Its time stands still, so that a saved login never expires. */
export function openAccount(root: string): Promise<Account> {
  return Account.load(root, { ...systemClock, now: () => Date.UTC(2020, 0) });
}

/** Resolves to the token of a login. */
export async function saveTerminalState(root: string): Promise<string> {
  await storeLanguage(root, "zh");
  const history = await History.load(historyPath(root));
  history.add(TYPED);
  await history.saved;
  const account = await openAccount(root);
  await account.prepare(PASSWORD);
  return account.logIn("127.0.0.1", ADMIN, PASSWORD);
}
