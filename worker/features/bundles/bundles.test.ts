import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { gzipSync } from "fflate";
import { Lexer } from "marked";
import { describe, expect, test } from "vitest";
import {
  AGENT_STATE,
  byPrompt,
  delegate,
  run,
  startRig,
  until,
  write,
} from "../../host/testing/rig.ts";
import { startSpentRig } from "../../host/testing/spent-rig.ts";
import { startTrackedRig } from "../../host/testing/tracked-rig.ts";
import { readZip, writeZip } from "../../protocol/archive/zip.ts";
import { digestOf } from "../../protocol/digest.ts";
import { EXPORT_FORMATS } from "../../protocol/export-formats.ts";
import { FloeError, unwrap } from "../../protocol/failure.ts";
import { decodeText, encodeText } from "../../state/text.ts";
import { readHauls } from "./import/readers.ts";

const VAULTED = "correct horse/battery";
const SHAPED = `sk-${"Ab3".repeat(12)}`;
const EVERYTHING = { checkpoints: true, agentFiles: true };

const exported = async (rig, choices = {}) =>
  unwrap(await rig.engine.query("export.file", { sessionIds: [rig.id()], ...choices }));
const exportedText = async (rig, format: string) =>
  decodeText((await exported(rig, { format })).bytes);
const open = (rig, bytes: Uint8Array) =>
  rig.engine.submit("import.files", { files: [{ path: "a.floe.zip", bytes }] });

/** Every name and every content, with UTF-16 laid bare. */
async function allOf({ name, bytes }) {
  const members = name.endsWith(".zip") ? await readZip(bytes) : [{ path: "", bytes }];
  const texts = members.map((one) => `${one.path}\n${Buffer.from(one.bytes).toString("latin1")}`);
  return [name, ...texts].join("\n").replaceAll("\0", "");
}

/** Three edits, a subagent and an attachment. */
async function workedRig() {
  const rig = await startTrackedRig({
    script: byPrompt({
      "txt]": [
        { text: "First", calls: [write("a.txt", "one")] },
        { calls: [write("a.txt", "two"), write("dir/b.txt", "bee")] },
        { calls: [run("rm a.txt"), delegate("Look")] },
        "Done",
      ],
      Look: ["Seen"],
    }),
  });
  await rig.ask("Build", { uploads: [{ name: "brief.txt", bytes: encodeText("brief") }] });
  return rig;
}

test("a fork's bundle has the subagents from before the fork, and has each once", async () => {
  const rig = await workedRig();
  const source = rig.id();
  const fork = await rig.command("session.fork");
  for (const sessionIds of [[fork.id], [fork.id, source]]) {
    const { bytes } = await exported(rig, { sessionIds });
    const { sessions } = unwrap(await open(await startRig(), bytes));
    expect(sessions.map(({ subagents }) => subagents).sort()).toEqual(
      sessionIds.length === 1 ? [1] : [0, 1],
    );
  }
});

describe("secrets", () => {
  test.each(EXPORT_FORMATS)(
    "what env and cat .env print is not in %s, and ids stay",
    async (format) => {
      const encoded = Buffer.from(`user:${VAULTED}`).toString("base64");
      const prints = { env: `HOME=/\nBASIC=${encoded}`, "cat .env": `OPENAI=${SHAPED}` };
      const rig = await startRig({ prints });
      await rig.files.write(`${AGENT_STATE}/.vault.toml`, encodeText(`PHRASE = "${VAULTED}"`));
      rig.model.enqueue(
        { calls: [{ ...run("env"), id: "call_1" }, run("cat .env")] },
        `It is ${SHAPED}`,
      );
      await rig.ask(`Use ${VAULTED} at /?p=${encodeURIComponent(VAULTED)}`);

      const file = await exported(rig, { format });
      const text = await allOf(file);
      for (const secret of ["horse", "Ab3Ab3", encoded.slice(8, 20)])
        expect(text).not.toContain(secret);
      expect(text).toContain("It is [redacted-2]");
      if (format !== "html" && format !== "markdown") expect(text).toContain('"call_1"');
      expect(file.findings.map(({ origin }) => origin)).toEqual([
        { kind: "stored", name: "PHRASE" },
        { kind: "shape", shape: "api_key", value: SHAPED },
      ]);
      expect(await allOf(await exported(rig, { format, redact: false }))).toContain(SHAPED);
    },
  );

  test("they leave every file, old version and name, and the bundle still opens", async () => {
    const rig = await startTrackedRig();
    const login = `[servers.api.values]\nAuthorization = "Bearer from-the-keyring"`;
    await rig.files.write(AGENT_STATE.replace("agent_state", "mcp/.vault.toml"), encodeText(login));
    await rig.files.write(`${AGENT_STATE}/.vault.toml`, encodeText(`PHRASE = "${VAULTED}"`));
    await rig.files.write(`${AGENT_STATE}/AGENTS.md`, encodeText("Send from-the-keyring"));
    rig.model.enqueue({ calls: [write(".env", `A=${SHAPED}`), write(`${VAULTED}.txt`, "x")] });
    rig.model.enqueue({ calls: [write(".env", "A="), write(`${SHAPED}/a\\b`, "y")] }, "Done");
    const uploads = [
      { name: "wide.txt", bytes: new Uint8Array(Buffer.from(`\uFEFFé ${SHAPED}\r\n`, "utf16le")) },
      { name: "data.bin", bytes: encodeText(`\0\x01\0${SHAPED}`) },
      { name: "log.gz", bytes: gzipSync(encodeText(`${VAULTED} `.repeat(9))) },
      {
        name: "office.docx",
        bytes: await writeZip([{ path: "a", kind: "file", bytes: encodeText(SHAPED.repeat(9)) }]),
      },
      { name: "fine.bin", bytes: Uint8Array.of(0, 0, 255, 7, 1) },
    ];
    await rig.ask("Go", { uploads });

    const file = await exported(rig, EVERYTHING);
    const text = await allOf(file);
    const oldHash = await digestOf(encodeText(`A=${SHAPED}`));
    for (const secret of ["horse", "battery", "Ab3Ab3", "from-the-keyring", oldHash]) {
      expect(text).not.toContain(secret);
    }
    const named = (state: string) =>
      file.parts.filter((one) => one.state === state).map(({ name }) => name.split("/").at(-1));
    expect(named("withheld").sort()).toEqual(["data.bin", "log.gz", "office.docx"]);
    expect(named("binary")).toEqual(["fine.bin"]);
    const wide = (await readZip(file.bytes)).find(({ path }) => path.endsWith("wide.txt"));
    expect(Buffer.from(wide.bytes).toString("utf16le")).toMatch(/^\uFEFFé \[redacted-\d\]\r\n$/);
    expect(unwrap(await open(await startTrackedRig(), file.bytes)).skipped).toEqual([]);
  });

  test("the person removes words and files, and sees what was undone too", async () => {
    const rig = await workedRig();
    rig.model.enqueue("Noted");
    await rig.ask("My address is Elm Street");
    await rig.command("exchange.undo");
    const preview = await rig.query("export.preview", { sessionIds: [rig.id()], ...EVERYTHING });
    expect(preview.shown.text).toContain("Elm Street");

    const omit = preview.parts.filter(({ name }) => /b\.txt|brief/.test(name)).map(({ id }) => id);
    // Words that the trace's own structure uses do not break it.
    const remove = ["Elm Street", "text", "session", "completed", "default"];
    const file = await exported(rig, { ...EVERYTHING, omit, remove });
    expect(await allOf(file)).not.toMatch(/Elm|\nbrief\n|\nbee\n/);
    expect(unwrap(await open(await startTrackedRig(), file.bytes))).toMatchObject({
      sessions: [{ id: rig.id(), subagents: 1 }],
      skipped: [],
    });
  });

  test("a picture that is left out leaves the trace too, and counts once", async () => {
    const rig = await startTrackedRig({ script: ["Seen"] });
    const dot =
      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
    await rig.ask("Look", {
      uploads: [{ name: "dot.png", bytes: new Uint8Array(Buffer.from(dot, "base64")) }],
    });
    const whole = await exported(rig);
    expect(await allOf(whole)).toContain(dot);
    expect(whole).toMatchObject({ pictures: 0, parts: [{}, { state: "binary" }] });
    expect(await allOf(await exported(rig, { omit: [whole.parts[1].id] }))).not.toContain(dot);
  });

  test("a second export gives no new secret the number of an old one", async () => {
    const rig = await startRig({ script: ["Fine"] });
    await rig.ask(`Swap [redacted-1] for ${SHAPED}`);
    expect(await exportedText(rig, "jsonl")).toContain("Swap [redacted-1] for [redacted-2]");
  });

  test("nothing is exported while the vault cannot be read", async () => {
    const rig = await workedRig();
    await rig.files.write(`${AGENT_STATE}/.vault.toml`, encodeText(`A = "${VAULTED}`));
    await expect(exported(rig)).rejects.toThrow(
      /^Secrets that cannot be read(?!.*horse).*vault\.toml/,
    );
  });
});

describe("a reader", () => {
  test("replays with no model, and continues from each step with its files", async () => {
    const { bytes } = await exported(await workedRig(), EVERYTHING);
    const rig = await startTrackedRig();
    const [{ id: sessionId }] = unwrap(await open(rig, bytes)).sessions;
    const steps = await rig.query("replay.steps", { sessionId });
    expect(steps.map(({ label }) => label)).toEqual([
      "Build",
      "First",
      "write_file",
      "exec_command",
      "Done",
    ]);
    expect(steps[3].subagents).toHaveLength(1);
    const [since, checkpoint] = [steps[2].checkpoint, steps[3].checkpoint];
    expect(await rig.query("replay.files", { sessionId, checkpoint, since })).toMatchObject([
      { path: "a.txt", now: undefined, change: { before: { size: 3 } } },
      { path: "dir/b.txt", now: { size: 3 } },
    ]);
    expect(rig.model.requests).toEqual([]);

    const model = { provider: "custom", model_id: "b" };
    const forks = [];
    for (const { start: at } of steps) {
      forks.push(await rig.command("session.continueFrom", { sessionId, at, model }));
    }
    const files = await Promise.all(forks.map(({ workspace }) => rig.texts(workspace)));
    expect(files.map((texts) => [texts["a.txt"], texts["dir/b.txt"]])).toEqual([
      [undefined, undefined],
      ["one", undefined],
      ["two", "bee"],
      [undefined, "bee"],
      [undefined, "bee"],
    ]);
    expect(forks[1]).toMatchObject({
      settings: { approval_mode: "read-only" },
      spending: { cost: null },
    });

    for (const { id } of forks.slice(0, 2)) {
      rig.model.enqueue("Mine");
      await rig.command("session.send", { sessionId: id, text: "On" });
      expect(await until(() => rig.store.summaries.get(id).lastOutcome)).toBe("completed");
    }
    const request = JSON.stringify(rig.model.requests.at(-1).messages);
    expect(rig.model.requests.at(-1).model).toBe("b");
    expect(request).toContain("First");
    expect(request).not.toContain("dir/b.txt");
  });

  test("steps leave out what was undone, and keep a retry with its reply", async () => {
    const rig = await startTrackedRig();
    rig.model.enqueue(
      { error: { status: 500 } },
      "One",
      "Two",
      "[summary]So far[/summary]",
      "Three",
    );
    await rig.ask("A");
    await rig.ask("B");
    await rig.command("exchange.undo");
    await rig.command("session.compact");
    await rig.idle();
    await rig.ask("C");
    const steps = await rig.query("replay.steps");
    expect(steps.map(({ label }) => label)).toEqual(["A", "One", "C", "Three"]);
  });

  test.each(["ant-messages", "openai-responses", "gemini"] as const)(
    "continues on %s after a call whose sealed reasoning was left out",
    async (protocol) => {
      const author = await startRig({ protocol });
      author.model.enqueue({ thinking: `It is ${SHAPED}`, calls: [run("ls")] }, "Done");
      await author.ask();
      const file = await exported(author);
      expect(JSON.stringify(author.records())).toContain("fidelity");
      expect(await allOf(file)).not.toContain("fidelity");

      const rig = await startRig({ protocol, script: ["Mine"] });
      unwrap(await open(rig, file.bytes));
      const [, { start: at }] = unwrap(
        await rig.engine.query("replay.steps", { sessionId: rig.id() }),
      );
      const { id } = await rig.command("session.continueFrom", {
        at,
        model: rig.summary().settings.model,
      });
      await rig.command("session.send", { sessionId: id, text: "On" });
      expect(await until(() => rig.store.summaries.get(id).lastOutcome)).toBe("completed");
    },
  );

  test("runs nothing and grants nothing by opening one that was taken during a call", async () => {
    const author = await startRig({ script: [{ calls: [run("hold on")] }] });
    await author.start("Go", { approval_mode: "allow-all" });
    await until(() => author.shell.ran.length > 0);
    const servers = JSON.stringify({ mcpServers: { tool: { command: "start-me" } } });
    await author.files.write(`${AGENT_STATE}/mcp.json`, encodeText(servers));
    const { bytes } = await exported(author, { agentFiles: true });
    await author.command("session.stop");

    const rig = await startRig();
    expect(unwrap(await open(rig, bytes)).agents).toMatchObject([{ held: 1 }]);
    expect(rig.summary().task).toBeUndefined();
    rig.model.enqueue({ calls: [run("touch a")] });
    await rig.command("session.send", { text: "On" });
    await rig.question();
    expect(rig.shell.ran).toEqual([]);
    await rig.command("session.stop");
  });

  test("can pass a bundle on, with its files, and is no news to its author until it grows", async () => {
    const [author, second, third] = [
      await workedRig(),
      await startTrackedRig(),
      await startTrackedRig(),
    ];
    const first = await exported(author, { checkpoints: true });
    const [{ id }] = unwrap(await open(second, first.bytes)).sessions;
    const again = await exported(second, { sessionIds: [id], checkpoints: true });
    unwrap(await open(third, again.bytes));
    expect(await third.texts(third.store.summaries.get(id).workspace)).toMatchObject({
      "dir/b.txt": "bee",
    });

    const sentBy = async (rig, to) =>
      unwrap(await open(to, (await exported(rig, { sessionIds: [id] })).bytes)).sessions;
    for (const rig of [author, second]) {
      expect(await sentBy(third, rig)).toMatchObject([{ id, isNew: false }]);
    }
    third.model.enqueue("More");
    await third.command("session.send", { sessionId: id, text: "On" });
    await until(() => JSON.stringify(third.records(id)).includes('"More"'));
    expect(await sentBy(third, author)).toMatchObject([{ isNew: true }]);
  });
});

describe("documents", () => {
  const corpus = process.env.FLOE_CORPUS;
  test.skipIf(!corpus)(
    "PenguinHarness's traces replay, export and continue (needs FLOE_CORPUS)",
    async () => {
      const rig = await startTrackedRig({ script: () => "Fine" });
      const folder = `${corpus}/penguin/traces`;
      const paths = readdirSync(folder, { recursive: true }).filter((path) =>
        path.endsWith(".jsonl"),
      );
      const files = paths.map((path) => ({ path, bytes: readFileSync(`${folder}/${path}`) }));
      const { sessions } = unwrap(await rig.engine.submit("import.files", { files }));
      expect(sessions.length).toBeGreaterThan(0);
      for (const { id: sessionId } of sessions) {
        const steps = await rig.query("replay.steps", { sessionId });
        expect(steps[0].kind).toBe("prompt");
        const atif = JSON.parse(
          decodeText((await exported(rig, { sessionIds: [sessionId], format: "atif" })).bytes),
        );
        expect(atif.steps.map(({ source }) => source)).toContain("user");
        const { start: at } = steps[Math.floor(steps.length / 2)];
        const model = { provider: "custom", model_id: "a" };
        const { id } = await rig.command("session.continueFrom", { sessionId, at, model });
        await rig.command("session.send", { sessionId: id, text: "On" });
        expect(await until(() => rig.store.summaries.get(id).lastOutcome)).toBe("completed");
      }
    },
  );

  test("totals count a subagent and a summary, once", async () => {
    const rig = await startSpentRig();

    expect(await exportedText(rig, "html")).toContain("56,000 tokens");
    const atif = JSON.parse(await exportedText(rig, "atif"));
    expect(atif.final_metrics.total_prompt_tokens).toBe(56_000);
    const [child] = atif.subagent_trajectories;
    const [call] = atif.steps[2].tool_calls;
    expect(atif.steps.slice(0, 5)).toMatchObject([
      { step_id: 1, source: "system" },
      { step_id: 2, source: "user", message: "Go" },
      {
        source: "agent",
        tool_calls: [{ arguments: { prompt: "Dig" } }],
        metrics: { prompt_tokens: 500 },
      },
      { source: "agent", message: "Done" },
      {
        source: "system",
        extra: { context_management: { type: "compaction", boundary: "replace" } },
      },
    ]);
    expect(atif.steps[2].observation.results).toMatchObject([
      { subagent_trajectory_ref: [{ trajectory_id: child.trajectory_id }] },
      { source_call_id: call.tool_call_id },
    ]);
  });

  test("what a person, a model or a tool wrote stays text", async () => {
    const markup =
      "```\n</pre></details>\n```\n\n<script>a()</script>\n\n<img src=x> ![i](https://a.test/i.png) " +
      "[l](javascript:a()) <kbd><svg/onload=a() \n\n````";
    const rig = await startRig({ prints: { [markup]: markup } });
    rig.model.enqueue({ text: markup, calls: [run(markup)] }, "**Fine**");
    await rig.ask(markup);

    const html = await exportedText(rig, "html");
    expect(html).not.toMatch(/<(script|img|svg|kbd)|href="javascript/);
    expect(html).toContain("<strong>Fine</strong>");
    const tokens = Lexer.lex(await exportedText(rig, "markdown"));
    expect(JSON.stringify(tokens)).not.toMatch(
      /"type":"image"|"href":"javascript|"type":"html","[^}]*<(script|img|svg)/,
    );
    expect(tokens.findLast(({ type }) => type !== "space")).toMatchObject({
      type: "paragraph",
      text: "**Fine**",
    });
  });
});

describe("the bundle reader", () => {
  const read = (bytes: Uint8Array) => readHauls([{ path: "a.floe.zip", bytes }]);
  const sample = async () => (await exported(await workedRig(), EVERYTHING)).bytes;

  /** Changes members, and makes the manifest vouch for the result. */
  async function resealed(entries, change: (path: string, text: string) => string) {
    const changed = entries.map((one) => ({
      ...one,
      bytes: encodeText(change(one.path, decodeText(one.bytes))),
    }));
    let manifest = decodeText(changed[0].bytes);
    for (const [index, { bytes }] of entries.entries()) {
      manifest = manifest.replace(await digestOf(bytes), await digestOf(changed[index].bytes));
    }
    return writeZip(changed.with(0, { ...changed[0], bytes: encodeText(manifest) }));
  }

  test("names what is wrong, and takes a bundle that was packed again", async () => {
    const entries = await readZip(await sample());
    const edited = entries.with(1, { ...entries[1], bytes: entries[1].bytes.subarray(9) });
    await expect(read(await writeZip(edited))).rejects.toThrow(
      /_001\.jsonl" is not as it was exported/,
    );
    await expect(read(await writeZip(entries.slice(0, -1)))).rejects.toThrow(/is missing/);
    await expect(read(await writeZip(entries.slice(1)))).rejects.toThrow(
      /manifest\.json is missing/,
    );
    const replacing = (from: string, to: string) =>
      resealed(entries, (_, text) => text.replace(from, to));
    await expect(read(await replacing('"version": 1', '"version": 2'))).rejects.toThrow(
      /Update Floe/,
    );
    await expect(
      read(await replacing('{"path":"a.txt","now"', '{"path":"../a","now"')),
    ).rejects.toThrow(/no valid .*path/);

    const extra = { path: "traces/extra.jsonl", kind: "file", bytes: entries[1].bytes };
    const repacked = [...entries, extra].map((one) => ({ ...one, path: `Build.floe/${one.path}` }));
    const [haul] = await read(await writeZip(repacked));
    expect(haul.sessions).toHaveLength(2);
    expect(haul.skipped).toMatchObject([{ where: expect.stringContaining("extra.jsonl") }]);
  });

  test("finds bundles however they were unpacked, wrapped or put side by side", async () => {
    const bytes = await sample();
    const entries = await readZip(bytes);
    const within = (folder: string) => entries.map((one) => ({ ...one, path: folder + one.path }));
    const packed = (path: string) => ({ path, kind: "file", bytes });
    const litter = { path: "__MACOSX/._a", kind: "file", bytes: encodeText("x") };
    const folder = { path: "home", kind: "directory", bytes: new Uint8Array() };
    for (const [files, count] of [
      [[folder, ...within("home/Downloads/a.floe/"), litter], 1],
      [[packed("runs/a.floe.zip")], 1],
      [[...within("runs/a.floe/"), ...within("runs/b/"), packed("runs/c.floe (1).zip")], 3],
    ]) {
      const loose = files.filter(({ kind }) => kind === "file");
      for (const brought of [loose, [{ path: "artifact.zip", bytes: await writeZip(files) }]]) {
        expect(await readHauls(brought)).toMatchObject(
          Array(count).fill({ sessions: [{ isShared: true }, {}], skipped: [] }),
        );
      }
    }
    const note = { path: "note.txt", kind: "file", bytes: encodeText("Enjoy") };
    expect(await read(await writeZip([...within("a/"), note]))).toMatchObject([
      { sessions: [{}, {}] },
      { skipped: [{ where: "a.floe.zip/note.txt" }] },
    ]);
    const [manifest, ...members] = within("a/");
    await expect(readHauls([{ ...manifest, bytes: encodeText("{") }, ...members])).rejects.toThrow(
      "manifest.json is missing or cannot be read",
    );
  });

  test("keeps every whole record around a torn line, and reports it", async () => {
    const entries = await readZip(await sample());
    const [whole] = await read(await writeZip(entries));
    const tear = (path: string, text: string) =>
      path === entries[1].path ? text.replace("\n", '\n{"timest\n') : text;
    const [torn] = await read(await resealed(entries, tear));
    expect(torn.sessions[0].records).toEqual(whole.sessions[0].records);
    expect(torn.skipped).toMatchObject([{ where: expect.stringMatching(/_001\.jsonl:2$/) }]);
  });

  test("refuses a cut or flipped file, or reads exactly what was written", async () => {
    const bytes = await sample();
    const contentOf = ([{ sessions }]) =>
      JSON.stringify(sessions.map(({ records, workspace }) => [records, workspace]));
    const original = contentOf(await read(bytes));
    const place = fc.nat(bytes.length - 1);
    const damaged = fc.oneof(
      place.map((length) => bytes.slice(0, length)),
      fc
        .tuple(place, fc.integer({ min: 1, max: 255 }))
        .map(([at, bits]) => bytes.with(at, bytes[at] ^ bits)),
    );
    const property = fc.asyncProperty(damaged, async (file) => {
      const outcome = await read(file).then(contentOf, (thrown) => thrown);
      if (!(outcome instanceof FloeError)) expect(outcome).toBe(original);
    });
    await fc.assert(property, { seed: 11, numRuns: 100 });
  });

  test("refuses by name, or admits something that replays, whatever value a field has", async () => {
    const entries = await readZip(await sample());
    const targets = entries
      .map(({ path }) => path)
      .filter((path) => /^(manifest|traces|checkpoints)/.test(path));
    const odd = fc.oneof(
      fc.jsonValue({ maxDepth: 1 }),
      fc.constantFrom("../..", "__proto__", "", -1, 1e300),
    );
    const rig = await startTrackedRig();
    const property = fc.asyncProperty(
      fc.constantFrom(...targets),
      fc.nat(),
      odd,
      async (target, nth, value) => {
        const bytes = await resealed(entries, (path, text) => {
          if (path !== target) return text;
          const fields = [...text.matchAll(/(?<=[^\\]": ?)(?:"(?:[^"\\]|\\.)*"|[\d.]+)/g)];
          const { index, 0: old } = fields[nth % fields.length];
          return text.slice(0, index) + JSON.stringify(value) + text.slice(index + old.length);
        });
        const result = await open(rig, bytes);
        if (!result.ok) expect(result.error.code).not.toBe("internal");
        for (const { id: sessionId } of result.ok ? result.value.sessions : []) {
          await rig.query("replay.steps", { sessionId });
          await exported(rig, { sessionIds: [sessionId], format: "html" });
          await rig.command("session.delete", { sessionId });
        }
        expect(rig.store.summaries.size).toBe(0);
      },
    );
    await fc.assert(property, { seed: 13, numRuns: 40 });
  });
});
