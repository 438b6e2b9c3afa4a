import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { confinedRuntimes } from "../../runner/node/confinement/runtime.ts";
import { temporaryFolder } from "../../runner/node/testing/folder.ts";
import { AGENT_STATE, calling, canConfine, running, setUpMachine } from "./machine.ts";

test.skipIf(!canConfine)("--confine keeps a run and a chat inside the workspace", async () => {
  const { home, root, workspace, model, put, succeed, lastMessages } = await setUpMachine();
  const diary = `${home}/diary.md`;
  put(diary, "narwhal");
  const note = `${root}/${AGENT_STATE}/memory/user/MEMORY.md`;
  put(note, "");
  model.enqueue(
    running(`cat ${diary}; touch made ${home}/stray; echo walrus > ${note}`),
    running(`ln -sf ${diary} ${root}/${AGENT_STATE}/SOUL.md`),
    calling("read_file", { file_path: diary }),
    "Done.",
  );
  await succeed(["run", "--confine", "-m", "Go"]);
  expect(lastMessages().join()).toMatch(/No such file[^]*Permission denied/);
  expect([`${workspace}/made`, `${home}/stray`].map(existsSync)).toEqual([true, false]);
  expect(readFileSync(note, "utf8")).toBe("walrus\n");

  model.enqueue(running(`cat ${diary}`), "Done.");
  await succeed(["chat", "--confine", "--approve", "allow-all"], { input: "Again\n" });
  expect(lastMessages().at(-1)).toContain("No such file");
  expect(JSON.stringify(model.requests)).not.toContain("narwhal");
});

test.skipIf(!canConfine)(
  "a confined session stays so without the flag, or is refused",
  async () => {
    const { home, model, put, floe, succeed, lastMessages } = await setUpMachine();
    put(`${home}/diary.md`, "narwhal");
    const peek = running(`cat ${home}/diary.md`);
    model.enqueue("Done.", peek, "Done.", peek, "Done.");
    await succeed(["chat", "--confine", "--approve", "allow-all", "-s", "Boxed"], {
      input: "Go\n",
    });

    await succeed(["run", "--resume", "-m", "Look"]);
    expect(lastMessages().at(-1)).toContain("No such file");
    await succeed(["chat", "-s", "Boxed"], { input: "Look\n" });
    expect(lastMessages().at(-1)).toContain("No such file");
    const { code, stdout, stderr } = await floe(["chat"], { input: "/resume Boxed\n" });
    expect([code, stdout + stderr]).toEqual([3, expect.stringContaining("ran under --confine")]);
  },
);

test.skipIf(!canConfine)("--confine is refused in a folder that holds the data root", async () => {
  const { home, floe } = await setUpMachine();
  expect(await floe(["run", "--confine", "--workspace", home, "-m", "Go"])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("holds Floe's own data"),
  });
});

test.skipIf(!canConfine)(
  "a confined command has jobs only if it left something running",
  async () => {
    const [root, cwd] = [temporaryFolder(), temporaryFolder()];
    const runtime = confinedRuntimes(root)(
      { workspace: cwd, agentState: cwd, scratchpad: cwd },
      {},
    );
    async function leavesJobs(line: string) {
      const started = runtime.start({ line, cwd }, () => {});
      await started.exited;
      return started.jobs !== undefined;
    }
    const lines = [...Array(20).fill("true"), "sleep 1000 &", "setsid sleep 1000 &"];
    const found = await Promise.all(lines.map(leavesJobs));
    await runtime.endAll();
    expect(found).toEqual(lines.map((line) => line !== "true"));
  },
);
