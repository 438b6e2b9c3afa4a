import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../node/testing/folder.ts";
import { base64, startApiRig } from "./testing/rig.ts";

const MB = 1024 * 1024;
const SANDBOX = "sandbox allow-scripts allow-popups allow-modals allow-forms";

async function startWithFiles(options = {}) {
  const rig = await startApiRig(options);
  const session = await rig.newSession();
  const content = (path: string) =>
    `${session.path}/files/content?path=${encodeURIComponent(path)}`;
  const put = (path: string, data) => rig.ask(`PUT ${content(path)}`, { dataBase64: base64(data) });
  return { ...rig, ...session, content, put };
}

test("a workspace's files are served as untrusted, and nothing outside it is", async () => {
  const { ask, succeed, content, put, path, workspace } = await startWithFiles();
  const name = `报告 "a';\r\nX-Set: 1.html`;
  for (const file of [name, "in/b.svg", "in/c.xml"]) {
    expect((await put(file, "<script/>")).status).toBe(204);
    const [plain, preview, saved] = await Promise.all(
      ["", "&preview=1", "&preview=1&download=1"].map((flags) =>
        ask(`GET ${content(file)}${flags}`),
      ),
    );
    expect([plain.text, plain.headers["content-type"]]).toEqual([
      "<script/>",
      "text/plain; charset=utf-8",
    ]);
    expect(plain.headers["x-content-type-options"]).toBe("nosniff");
    expect(preview.headers["content-type"]).toMatch(/html|xml/);
    expect(preview.headers["content-security-policy"]).toBe(SANDBOX);
    const [, encoded] = /^attachment; filename\*=UTF-8''([\w%.-]+)$/.exec(
      saved.headers["content-disposition"],
    );
    expect(decodeURIComponent(encoded)).toBe(file.replace("in/", ""));
  }

  const outside = temporaryFolder();
  writeFileSync(`${outside}/secret`, "s");
  symlinkSync(outside, `${workspace}/out`);
  symlinkSync(`${outside}/new`, `${workspace}/dangling`);
  symlinkSync("in/b.svg", `${workspace}/near`);
  for (const way of ["../x", `${outside}/secret`, "out/secret", "out/new", "dangling"]) {
    expect((await ask(`GET ${content(way)}`)).refusal, way).toBe("400 path_forbidden");
    expect((await put(way, "x")).refusal, way).toBe("400 path_forbidden");
  }
  expect(readdirSync(outside)).toEqual(["secret"]);
  const { entries } = await succeed(`GET ${path}/files?path=`);
  expect(entries.map((entry) => `${entry.kind} ${entry.name}`)).toEqual([
    "dir in",
    "file near",
    `file ${name}`,
  ]);
  const paths = ["near", "in", "out/secret", "gone", "\0"];
  expect(await succeed(`POST ${path}/files/stat`, { paths })).toEqual({ existing: ["near"] });
  expect((await ask(`GET ${path}/files?path=out`)).status).toBe(400);
  expect((await ask(`GET ${content("gone")}`)).refusal).toBe("404 path_not_found");
  expect((await ask(`GET ${content("in")}`)).refusal).toBe("400 bad_path");
  expect((await ask(`PUT ${content("x")}`, { dataBase64: "%%" })).status).toBe(400);
  expect((await put("x", Buffer.alloc(14 * MB))).status).toBe(204);
  expect((await put("x", Buffer.alloc(14 * MB + 1))).refusal).toBe("413 file_too_large");
});

test("a preview's token opens one workspace, on another host, for a while", async () => {
  const { ask, put, path, server, clock } = await startWithFiles();
  await put("my site/#1.html", "<p>");
  await put("my site/app.js", "1");
  const redirect = await ask(`GET ${path}/files/preview-redirect?path=my%20site/%231.html`);
  const target = new URL(redirect.headers.location);
  expect([redirect.status, target.origin]).toEqual([
    302,
    server().url.replace("127.0.0.1", "localhost"),
  ]);
  const get = (at: string, host = target.host) =>
    ask(`GET ${at}`, undefined, { host, authorization: "" });

  const page = await get(target.pathname);
  expect(page.text).toBe("<p>");
  expect(page.headers).toMatchObject({
    "content-security-policy": SANDBOX,
    "referrer-policy": "no-referrer",
  });
  expect((await get(new URL("app.js", target).pathname)).text).toBe("1");
  expect((await get(target.pathname, new URL(server().url).host)).status).toBe(404);
  expect((await get(target.pathname.replace(/\.\d/, ".9"))).status).toBe(404);
  const up = `${"..%2F".repeat(3)}agent_state%2Fsystem_config.yaml`;
  expect((await get(new URL(up, target).pathname)).status).toBe(404);
  clock.advance(10 * 60_000);
  expect((await get(target.pathname)).status).toBe(404);
});

test("attachments go to the scratchpad, unless any limit is passed", async () => {
  const { ask, path, idle, model, root, sessionId } = await startWithFiles({ script: ["Read."] });
  const file = (fileName: string, data) => ({
    type: "file",
    fileName,
    dataUrl: `data:;base64,${base64(data)}`,
  });
  const send = (...input) => ask(`POST ${path}/tasks`, { input });
  const small = file("a.html", "<p>");
  const half = file("half", Buffer.alloc(6 * MB));
  expect((await send(small, file("b", Buffer.alloc(10 * MB + 1)))).refusal).toBe(
    "413 file_too_large",
  );
  expect((await send(...Array(21).fill(small))).refusal).toBe("413 too_many_files");
  expect((await send(small, half, half)).refusal).toBe("413 payload_too_large");
  expect((await send(small, file("../b", "b"))).refusal).toBe("400 bad_request");
  const folder = `${root}/default_project/agents/default_agent/scratchpad/${sessionId}/attachments`;
  expect(existsSync(folder)).toBe(false);

  const imageUrl = `data:image/png;base64,${base64(readFileSync("public/icon-192.png"))}`;
  await send({ type: "text", text: "Read" }, file("报告 2026.pdf", "%PDF"), small, {
    type: "image_url",
    imageUrl,
  });
  await idle();
  expect(model.requests[0].messages[0].text).toContain(`[attached file: ${folder}/报告-2026.pdf]`);
  const served = async (name: string) => {
    const { headers } = await ask(`GET ${path}/scratchpad/${name}`);
    return `${headers["content-type"]} ${headers["content-disposition"].split(";")[0]}`;
  };
  expect(await served("a.html")).toBe("application/octet-stream attachment");
  expect(await served("image.png")).toBe("image/png inline");
  expect((await ask(`GET ${path}/scratchpad/..%2F..%2Fagent_state%2FAGENTS.md`)).status).toBe(404);
});
