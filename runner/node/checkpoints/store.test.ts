import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { expect, test, vi } from "vitest";
import {
  drive,
  paths,
  testCheckpointsContract,
} from "../../../worker/testing/checkpoints-contract.ts";
import { createDiskFiles } from "../files.ts";
import { temporaryFolder } from "../testing/folder.ts";
import { LIMITS } from "./scan.ts";
import { createDiskCheckpoints } from "./store.ts";

function create(limits = {}, workspace = temporaryFolder(), root = temporaryFolder()) {
  const files = createDiskFiles();
  const stored = (pattern: RegExp) =>
    fs
      .readdirSync(root, { recursive: true, encoding: "utf8" })
      .filter((path) => pattern.test(path))
      .map((path) => join(root, path));
  return {
    ...{ workspace, files, stored },
    open: (scratchpad: string) => ({
      files,
      checkpoints: createDiskCheckpoints(root, { workspace, scratchpad }, { ...LIMITS, ...limits }),
    }),
    countBlobs: async () => stored(/blobs\/./).length,
  };
}

testCheckpointsContract(async () => create());

test("follows exactly the files that git would", async () => {
  const { agent, person, workspace } = drive(create());
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "core.excludesFile=", ...args], {
      cwd: workspace,
      encoding: "utf8",
    });
  git("init", "--quiet");
  const names = ["a.log", "keep.log", "A.LOG", "top", "build/x", "deep/top", "secret", "#x", "..."];
  await person({
    ".git/info/exclude": "secret\n",
    ".gitignore": "\uFEFF*.log\r\n!keep.log\r\n# note\r\nbuild/ \r\n/top\r\n\\#x",
    "s[u]b/.gitignore": "!build/\n/top\nkeep.log\n\ndeep/\n",
    ...Object.fromEntries(names.flatMap((name) => [name, `s[u]b/${name}`].map((one) => [one, ""]))),
  });
  const listed = await agent.list(await agent.take());
  expect(listed.filter(([, { kind }]) => kind === "file").map(([path]) => path)).toEqual(
    git("ls-files", "--others", "--exclude-standard", "-z").split("\0").slice(0, -1).sort(),
  );
});

test("a change of ignore rules neither loses a file nor makes an old one the agent's", async () => {
  const { agent, person, texts } = drive(create());
  const initial = { ".gitignore": ".env\nout/", ".env": "key", "out/a": "1", "notes.txt": "1" };
  await person(initial);
  const first = await agent.take();
  await agent.edit({ ".gitignore": "*.txt", "notes.txt": "2" });
  await agent.rewind(first);
  expect(await texts()).toEqual(initial);
});

test("what is too large or ignored is named, and left as it is", async () => {
  const { agent, person, texts } = drive(create({ fileBytes: 5 }));
  await person({ grows: "1" });
  const first = await agent.take();
  await agent.edit({ grows: "123456", "node_modules/x": "1" });
  expect(await agent.preview(first)).toMatchObject({ own: [], unkept: ["grows", "node_modules"] });
  await agent.rewind(first, ["grows"]);
  expect(await texts()).toEqual({ grows: "123456", "node_modules/x": "1" });
});

test.each([{ entries: 2 }, { bytes: 2 }])("a folder past %o is refused unread", async (limits) => {
  const { agent, person, countBlobs } = drive(create(limits));
  await person({ a: "1", b: "2", c: "3" });
  await expect(agent.take()).rejects.toMatchObject({ code: "too_large" });
  expect(await countBlobs()).toBe(0);
});

test("links are kept as links, and never written through", async () => {
  const { agent, person, workspace } = drive(create());
  const outside = temporaryFolder();
  await person({ "d/a": "1" });
  fs.symlinkSync("d/a", join(workspace, "link"));
  const first = await agent.take();
  await agent.edit({ d: null, link: null });
  fs.symlinkSync(outside, join(workspace, "d"));

  expect(await agent.rewind(first)).toEqual(["d/a"]);
  expect(fs.readlinkSync(join(workspace, "link"))).toBe("d/a");
  expect(fs.readdirSync(outside)).toEqual([]);
});

test("a data root inside the workspace is left out", async () => {
  const home = temporaryFolder();
  const { agent } = drive(create({}, home, join(home, "data")));
  const first = await agent.take();
  await agent.edit({ a: "1" });
  expect(paths(await agent.since(first))).toEqual(["a"]);
});

test("while two sessions are at work, a change is neither's", async () => {
  const { agent, session } = drive(create());
  const first = await agent.take();
  await session("two").work(() => agent.edit({ a: "1" }));
  expect(await agent.since(first)).toMatchObject([{ path: "a", by: "other" }]);
});

test("a torn log loses no checkpoint, and a damaged copy is never restored", async () => {
  const subject = create();
  const { agent, person, session, texts } = drive(subject);
  await person({ a: "1" });
  const first = await agent.take();
  const [blob] = subject.stored(/blobs\/./);
  await agent.edit({ a: "2" });
  fs.appendFileSync(subject.stored(/log\.jsonl$/)[0], '{"checkpoint":3,"cha');

  fs.writeFileSync(blob, "");
  await expect(session("one").rewind(first)).rejects.toThrow("damaged");
  expect(await texts()).toEqual({ a: "2" });
  fs.writeFileSync(blob, "1");
  await session("one").rewind(first);
  expect(await texts()).toEqual({ a: "1" });
});

test("a damaged copy is stored anew when its content comes again", async () => {
  const subject = create();
  const { agent, person, texts } = drive(subject);
  await person({ a: "1" });
  await agent.take();
  const [blob] = subject.stored(/blobs\/./);
  await agent.edit({ a: "2" });
  fs.writeFileSync(blob, "x");
  await person({ a: "1" });
  const later = await agent.take();
  await agent.edit({ a: "3" });
  await agent.rewind(later);
  expect(await texts()).toEqual({ a: "1" });
});

test("a damaged copy of a file that has not changed since is stored anew", async () => {
  const subject = create();
  const { agent, person, session } = drive(subject);
  await person({ a: "1" });
  // The file is old enough for a scan to pass over it.
  vi.spyOn(Date, "now").mockReturnValue(Date.now() + 10_000);
  await agent.take();
  const [blob] = subject.stored(/blobs\/./);

  fs.writeFileSync(blob, "");
  await session("after a power cut").take();
  expect(fs.readFileSync(blob, "utf8")).toBe("1");

  fs.writeFileSync(blob, "x");
  const { checkpoints } = subject.open("/reader");
  await checkpoints.take();
  await expect(checkpoints.read(basename(blob))).rejects.toThrow("damaged");
  await checkpoints.take();
  expect(fs.readFileSync(blob, "utf8")).toBe("1");
});
