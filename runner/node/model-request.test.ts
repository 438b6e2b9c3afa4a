import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:tls";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { ask, serve } from "../../worker/models/testing/asking.ts";
import { fetchModel } from "./model-request.ts";

const event = (choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`;
const [HALF, END] = [event({ delta: { content: "Half" } }), event({ finish_reason: "stop" })];
const STREAM = { "content-type": "text/event-stream" };

async function endpointThat(answers) {
  const server = createServer((request, response) => request.resume() && answers(response));
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const endpoint = { baseUrl: `http://127.0.0.1:${server.address().port}/v1` };
  const askIt = (more) => ask("openai-chat", { fetch: fetchModel, endpoint, ...more });
  return { server, sockets, ask: askIt };
}

test.for(["openai-chat", "openai-responses", "ant-messages", "gemini", "ollama"])(
  "a %s server takes the request",
  async (clientType) => {
    const { ask } = await serve(clientType, { script: ["Grüß dich"] });
    const reply = await ask({ fetch: fetchModel });
    expect(reply).toMatchObject({
      ending: { status: "completed" },
      parts: [{ text: "Grüß dich" }],
    });
  },
);

test("requests share a connection, and a compressed reply is read", async () => {
  const { ask, sockets } = await endpointThat((response) =>
    response.writeHead(200, { ...STREAM, "content-encoding": "gzip" }).end(gzipSync(HALF + END)),
  );
  for (let count = 0; count < 3; count++) expect((await ask()).parts[0].text).toBe("Half");
  expect(sockets).toHaveLength(1);
});

test("a stop hangs up, and keeps what was said", async () => {
  const { ask, sockets } = await endpointThat((response) =>
    response.writeHead(200, STREAM).write(HALF),
  );
  const stop = new AbortController();
  const reply = await ask({ signal: stop.signal, onDelta: () => stop.abort() });
  expect(reply).toMatchObject({ ending: { status: "aborted" }, parts: [{ text: "Half" }] });
  await expect.poll(() => sockets[0].destroyed).toBe(true);
});

test("a stop just as the last bytes arrive fails the body, and not the process", async () => {
  let end;
  const { server } = await endpointThat((response) => {
    response.flushHeaders();
    end = () => response.end("last");
  });
  const stop = new AbortController();
  const init = { headers: {}, redirect: "manual", signal: stop.signal } as const;
  const { body } = await fetchModel(`http://127.0.0.1:${server.address().port}/`, init);
  const reader = body.getReader();
  end();
  await reader.read();
  stop.abort();
  await expect(reader.read()).rejects.toMatchObject({ name: "AbortError" });
});

test("a server that never answers is left at the idle limit", async () => {
  const { ask } = await endpointThat(() => {});
  expect((await ask({ idleTimeoutMs: 20 })).ending.failure.code).toBe("timeout");
});

test("a cut stream fails, with all that arrived", async () => {
  const { ask } = await endpointThat((response) =>
    response.writeHead(200, STREAM).write(HALF, () => response.destroy()),
  );
  expect(await ask()).toMatchObject({ ending: { status: "failed" }, parts: [{ text: "Half" }] });
});

test("a refusal keeps its status and headers, and a redirect is not followed", async () => {
  const answers = [
    [429, { "retry-after": "7" }],
    [307, { location: "/elsewhere" }],
  ];
  const { ask } = await endpointThat((response) => response.writeHead(...answers.shift()).end());
  expect((await ask()).ending.failure).toMatchObject({ http_status: 429, retry_after_ms: 7000 });
  expect((await ask()).ending.failure.code).toBe("wrong_endpoint");
});

test("a caller's headers cannot change the host or the length", async () => {
  const { server } = await endpointThat((response) => response.end());
  const host = `127.0.0.1:${server.address().port}`;
  const arrival = once(server, "request");
  const headers = { "Content-Length": "0", host: "other", "x-api-key": "key" };
  await fetchModel(`http://${host}/`, { method: "POST", headers, body: "né", redirect: "manual" });
  const [request] = await arrival;
  expect(request.headers).toMatchObject({ host, "content-length": "3", "x-api-key": "key" });
});

test("a closed port is named as the cause", async () => {
  const { ask, server } = await endpointThat(() => {});
  await once(server.close(), "close");
  const { failure } = (await ask()).ending;
  expect(failure).toMatchObject({
    code: "network",
    message: expect.stringMatching(/ECONNREFUSED/),
  });
});

async function failureOverTls(server) {
  const endpoint = { baseUrl: `https://127.0.0.1:${server.address().port}/v1` };
  return (await ask("openai-chat", { fetch: fetchModel, endpoint })).ending.failure;
}

test("https:// to a plain server is a wrong address, which is not tried again", async () => {
  const { code, message } = await failureOverTls((await endpointThat(() => {})).server);
  expect([code, message]).toEqual(["wrong_endpoint", expect.stringContaining("Try http://")]);
});

test("so is a certificate that is not trusted", async ({ skip }) => {
  const words = "req -x509 -newkey ed25519 -nodes -keyout - -subj /CN=localhost".split(" ");
  const { stdout: pem, error } = spawnSync("openssl", words);
  skip(error !== undefined, "needs openssl");
  const server = createTlsServer({ key: pem, cert: pem });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { code, message } = await failureOverTls(server);
  expect(code).toBe("wrong_endpoint");
  expect(message).toMatch(/self.signed.*NODE_EXTRA_CA_CERTS/);
});
