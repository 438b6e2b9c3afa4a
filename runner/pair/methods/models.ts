import type { Exchange } from "../../../relay/link/peer.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";
import { codeOf } from "../../node/disk-error.ts";
import { fetchModel } from "../../node/model-request.ts";
import { type Methods, readBody } from "../caller.ts";

/** A device that may only chat must not reach whatever else listens on the runner's network. */
const MODEL_PATHS = [
  /\/(models|chat\/completions|responses|messages|embeddings)$/,
  /\/api\/(tags|chat|embed)$/,
  /:(streamGenerateContent|batchEmbedContents)$/,
];
/** The body arrives decoded, and cookies are nobody's business here. */
const DROPPED_HEADERS = ["content-encoding", "content-length", "set-cookie"];

export const modelMethods: Methods<"model"> = {
  async "model.fetch"({ url, method, headers }, exchange) {
    const { pathname, host } = new URL(url);
    if (!MODEL_PATHS.some((path) => path.test(pathname))) {
      throw new FloeError("bad_url", "A runner passes on only requests to a model's API.");
    }
    const body = method === "POST" ? await readBody(exchange) : undefined;
    const { signal } = exchange;
    const response = await fetchModel(url, {
      method,
      headers,
      body,
      signal,
      redirect: "manual",
    }).catch((thrown: unknown) => {
      if (thrown instanceof FloeError) throw thrown;
      const reason = codeOf(thrown) ?? "no answer";
      throw new FloeError("network", `The runner cannot reach ${host} (${reason}).`);
    });
    await passOn(response, exchange);
  },
};

export async function passOn(response: Response, exchange: Exchange): Promise<void> {
  const kept = [...response.headers].filter(([name]) => !DROPPED_HEADERS.includes(name));
  await exchange.send(Buffer.from(JSON.stringify({ status: response.status, headers: kept })));
  for await (const chunk of response.body ?? []) await exchange.send(chunk);
}
