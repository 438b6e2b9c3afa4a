import { expect, test } from "vitest";
import { systemClock as clock } from "../../../worker/clock.ts";
import { remoteFetch } from "../../../worker/features/devices/remote-fetch.ts";
import { pairDevice, startMachine } from "../../../worker/features/devices/testing/paired.ts";
import { createEmbedder } from "../../../worker/models/embedder.ts";
import { discoverModels } from "../../../worker/models/setup/discover.ts";
import { serve } from "../../../worker/models/testing/asking.ts";
import { CLIENT_TYPES } from "../../../worker/protocol/model.ts";

test("a runner passes on each protocol's replies, model list and embeddings", async () => {
  const { connection } = await pairDevice(await startMachine());
  const platform = { fetch: remoteFetch(connection), clock };
  for (const clientType of CLIENT_TYPES) {
    const { server, ask } = await serve(clientType, { script: ["Hi"] });
    const ref = { provider: "custom", model_id: "m" };
    const endpoint = { ref, clientType, baseUrl: server.baseUrl(clientType) };
    expect((await ask(platform)).ending, clientType).toMatchObject({ status: "completed" });
    expect(await discoverModels(endpoint, platform), clientType).toMatchObject({ ok: true });
    if (clientType === "ant-messages") continue;
    const embedder = createEmbedder(endpoint, platform);
    expect(await embedder.embed(["a"], new AbortController().signal)).toHaveLength(1);
  }
});
