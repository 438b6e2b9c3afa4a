import { expect, test } from "./support/chat.ts";
import { PROMPT_TOKENS, promptTokensOf } from "./support/prompt-size.ts";

// The default runtime, whose description is also the longer one.
test.use({ usesContainer: true });

test("the default prompt and tool schemas take at most 2,000 tokens", async ({ chat, model }) => {
  model.enqueue("Hello.");
  await chat.ask("Hi", "Hello.");
  const [request] = model.requests;

  console.log(`Prompt and ${request.tools.length} tools: ${promptTokensOf(request)} tokens`);
  expect(request.system).toMatch(/^Skills: .*\n- /m);
  expect(promptTokensOf(request)).toBeLessThanOrEqual(PROMPT_TOKENS);
});
