import { expect, test } from "vitest";
import { read, run, until } from "../../../host/testing/rig.ts";
import { commands, queries } from "../../../protocol/client/index.ts";
import { isServed } from "../../../protocol/client/rights.ts";
import { startSpace } from "../testing/space-rig.ts";
import { open } from "./testing/driving.ts";

async function startGuest(rights, home = {}) {
  const space = await startSpace([{ script: ["Hello."], ...home }, { rights }]);
  const [laptop, phone] = space.devices;
  await laptop.ask("Hi", { approval_mode: "allow-all" });
  await until(() => laptop.summary().home);
  await space.settle();
  return { laptop, phone, page: await open(phone, laptop) };
}

const codeOf = async (result) => (await result).error?.code;

test("only operations on a session and its files are served", () => {
  const served = [
    ...Object.keys(commands).filter((name) => isServed("command", name)),
    ...Object.keys(queries).filter((name) => isServed("query", name)),
  ];
  expect(
    served.filter((name) => /^(vault|model|mcp|backup|export|sync|runner)\./.test(name)),
  ).toEqual([]);
  expect(["constructor", "__proto__", "session.list"].some((name) => isServed("query", name))).toBe(
    false,
  );
});

test("a device that may view reads the workspace, and neither writes nor looks further", async () => {
  const { laptop, page } = await startGuest(["view"]);
  const { length } = laptop.summary();
  expect(await codeOf(page.query("file.list", { paths: [""] }))).toBeUndefined();
  expect(await codeOf(page.query("file.read", { paths: ["../agent/AGENTS.md"] }))).toBe("EACCES");
  for (const name of ["session.send", "session.stop", "session.update"]) {
    expect(await codeOf(page.submit(name, { text: "Go", title: "Mine" }))).toBe("forbidden");
  }
  expect(laptop.summary().length).toBe(length);
});

test("words from a device that may only chat run no command, whatever the mode and the rules", async () => {
  const { laptop, page } = await startGuest(["view", "chat"]);
  await laptop.command("rules.change", { add: [{ kind: "command", pattern: "make *" }] });
  laptop.model.enqueue({ calls: [read("."), run("make all")] }, "Denied, then.");
  await page.command("session.send", { text: "Build" });
  const { tool_call_id: toolCallId, offer } = await page.question();
  expect([offer, laptop.summary().settings.restrained_for]).toEqual([undefined, "phone"]);

  const place = { sessionId: laptop.id() };
  const beyond = {
    "session.approve": { toolCallId, decision: "allow" },
    "session.update": { approval_mode: "allow-all" },
    "session.configure": { text: "" },
    "shell.run": { line: "make" },
    "terminal.write": { keys: "make\r" },
    "file.create": { place, path: "a", kind: "file" },
    "rules.change": { add: [{ kind: "command", pattern: "*" }] },
    "exchange.undo": { files: { checkpoint: 0, seen: 0 } },
  };
  for (const [name, input] of Object.entries(beyond)) {
    expect(await codeOf(page.submit(name, input)), name).toBe("forbidden");
  }
  await page.command("session.approve", { toolCallId, decision: "deny" });
  await page.caughtUp();
  expect([laptop.payloads("approval_request").length, laptop.shell.ran]).toEqual([1, []]);

  await laptop.command("session.update", { approval_mode: "allow-all" });
  laptop.model.enqueue({ calls: [run("ls")] }, "Listed.");
  await laptop.ask("List");
  expect(laptop.shell.ran).toEqual(["ls"]);
});

test("a machine's own list narrows the space's rights, and removing a device ends its link", async () => {
  const own = { rights: ["view", "chat"], changed: () => {} };
  const link = {
    rightsOf: async () => own.rights,
    onRightsChange: (listener) => void (own.changed = listener),
  };
  const { laptop, phone, page } = await startGuest(["view", "chat", "shell"], { link });
  expect(page.home().rights).toEqual(["view", "chat"]);
  expect(await codeOf(page.submit("shell.run", { line: "ls" }))).toBe("forbidden");

  own.rights = ["view", "chat", "shell"];
  own.changed();
  await until(() => page.home().state === "online" && page.home().rights.includes("shell"));
  await page.command("shell.run", { line: "ls" });

  await laptop.sync("sync.revoke", { id: phone.deviceId });
  await until(() => page.home()?.state !== "online");
  expect((await page.submit("shell.run", { line: "again" })).ok).toBe(false);
  expect(laptop.shell.ran).toEqual(["ls"]);
});
