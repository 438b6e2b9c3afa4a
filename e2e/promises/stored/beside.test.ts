// What an earlier Floe stored outside its engine opens in this one.
import { describe, expect, test } from "vitest";
import { describeWithNats } from "../../../relay/testing/deployments.ts";
import { History, historyPath } from "../../../runner/cli/chat/terminal/history.ts";
import { readLanguage } from "../../../runner/cli/words/index.ts";
import { temporaryFolder } from "../../../runner/node/testing/folder.ts";
import { ADMIN } from "../../../runner/serve/api/auth/account.ts";
import { decodeText, encodeText } from "../../../worker/state/text.ts";
import { LOG, onNats } from "./nats.ts";
import { readPageState } from "./page-state.ts";
import { readFromSet, setNames, unpack } from "./set.ts";
import { openAccount, PASSWORD, TYPED } from "./terminal-state.ts";

describe.each(setNames())("the set %s", (set) => {
  const saved = (name: string) => readFromSet(set, name).toString();
  const { page, login } = JSON.parse(saved("contents.json"));

  test("the page finds its preferences, drafts, edits, folders and Python packages", async () => {
    expect(await readPageState(saved("page.json.br"))).toMatchObject(page);
  });

  test("the terminal finds its language and history, and the server its account", async () => {
    const home = temporaryFolder();
    await unpack(readFromSet(set, "home.tar.br"), home, /\/(agents|runner|checkpoints)\//);
    const root = `${home}/.floe/data`;
    expect(await readLanguage(root)).toBe("zh");
    expect((await History.load(historyPath(root))).entries).toEqual([TYPED]);
    const account = await openAccount(root);
    expect(await account.find(login)).toMatchObject({ token: login });
    await expect(account.logIn("127.0.0.1", ADMIN, PASSWORD)).resolves.not.toBe(login);
  });

  describeWithNats("on NATS", () => {
    test("a relay serves the mailbox, and adds to it", async () => {
      const entries = await onNats(JSON.parse(saved("nats.json.br")), async (mailbox) => {
        await mailbox.append(LOG, 3, [encodeText("slack")]);
        return mailbox.read(LOG, 0);
      });
      expect(entries.map(decodeText)).toEqual(["ebb", "", "flood", "slack"]);
    });
  });
});
