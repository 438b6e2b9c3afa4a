import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

export const PROMPT_TOKENS = 2000;

/** The system prompt holds the skill index. */
export function promptTokensOf({ system, tools }: { system: string; tools: unknown[] }): number {
  return countTokens(system) + countTokens(JSON.stringify(tools));
}
