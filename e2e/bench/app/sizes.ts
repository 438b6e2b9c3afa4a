import { startModelServer } from "../../model/server.ts";
import { FIRST_SCREEN_BYTES, meterVisit, sizeOf } from "../../support/first-screen.ts";
import { PROMPT_TOKENS, promptTokensOf } from "../../support/prompt-size.ts";
import type { Benchmark, Figure } from "../benchmark.ts";
import { inApp, send, untilShown } from "./session.ts";

function against(limit: number, name: string, unit: string, value: number): Figure {
  const baseline = { name: "the limit", value: limit };
  return { name, unit, value, baseline, target: { atMost: limit } };
}

export const sizes: Benchmark = {
  name: "sizes in the app",
  async run() {
    const model = await startModelServer({ script: ["Hello."], title: () => "A chat" });
    return inApp(model.baseUrl(), async (page) => {
      // The default runtime, whose description is the longer one. It boots only for a Node program.
      await page.evaluate(() => localStorage.removeItem("floe.v1.webcontainer"));
      await page.reload();
      await send(page, "Hi");
      await untilShown(page, "Hello.");
      // The meter has an origin of its own, so this is a first visit.
      const { early } = await meterVisit(page, new URL(page.url()).origin, async () => {});
      return [
        against(PROMPT_TOKENS, "prompt and tools", "tokens", promptTokensOf(model.requests[0])),
        against(FIRST_SCREEN_BYTES / 1000, "the first screen", "KB", sizeOf(early) / 1000),
      ];
    }).finally(model.close);
  },
};
