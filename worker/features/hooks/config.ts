// Reads hooks as Wisemonkey and Claude Code write them.
import { z } from "zod";
import type { Hook } from "../../protocol/client/hooks.ts";
import { isRecord } from "../../protocol/config-path.ts";
import { DEFAULT_HOOK_TIMEOUT, HOOK_EVENTS } from "../../protocol/hooks.ts";
import { shellQuote } from "../../protocol/shell-quote.ts";
import { configError, keyName } from "../../state/config-error.ts";
import { parseJsonFile, PASTED, unwrapPasted, withoutNulls } from "../../state/json-file.ts";
import { parseYamlFile } from "../../state/yaml-file.ts";
import { matcherProblem } from "./matcher.ts";

type Path = (string | number)[];

export interface HookConfig {
  /** `path` leads to the handler in its file. */
  found: { hook: Hook; path: Path }[];
  problems: string[];
}

const flag = z.union([z.boolean(), z.stringbool()], "expected true or false").default(false);

const handlerSchema = z.object({
  type: z
    .string()
    .regex(/^\s*command\s*$/i, "only hooks of the type command are run")
    .optional(),
  command: z.string("expected a command").trim().min(1, "expected a command"),
  args: z.array(z.coerce.string()).default([]),
  if: z.never("conditions are not supported; let the command test its input").optional(),
  timeout: z.coerce
    .number("expected seconds")
    .positive("expected seconds above 0")
    .default(DEFAULT_HOOK_TIMEOUT),
  fail_open: flag,
  honor_unsafe: flag,
  async: flag,
});

/** YAML that cannot be read throws `bad_config`. */
export function hooksInYaml(file: string, text: string): HookConfig {
  return hooksIn(file, parseYamlFile(file, text, z.looseObject({})));
}

export function hooksInPaste(pasted: string, file = PASTED): HookConfig {
  const text = unwrapPasted(pasted);
  const isJson = /^\s*(\{|\/[/*])/.test(text);
  const data = isJson ? parseJsonFile(file, text) : parseYamlFile(file, text, z.looseObject({}));
  const isBare = isRecord(data) && Object.keys(data).some(eventOf);
  return hooksIn(file, isBare ? { hooks: data } : data);
}

function hooksIn(file: string, data: unknown): HookConfig {
  const config: HookConfig = { found: [], problems: [] };
  const skip = (path: PropertyKey[], problem: string): void =>
    void config.problems.push(configError({ file, key: keyName(path) }, problem).message);

  function readHandler(event: Hook["event"], matcher: string, handler: unknown, path: Path): void {
    const parsed = handlerSchema.safeParse(isRecord(handler) ? withoutNulls(handler) : handler);
    if (!parsed.success) {
      const [issue] = parsed.error.issues;
      return skip([...path, ...(issue?.path ?? [])], `${issue?.message ?? ""}.`);
    }
    const { args, timeout, honor_unsafe } = parsed.data;
    // Claude Code does not wait for such a hook, so it was not written to answer.
    const fail_open = parsed.data.fail_open || parsed.data.async;
    const command = [parsed.data.command, ...args.map(quoteArgument)].join(" ");
    config.found.push({
      hook: { event, matcher, command, timeout, fail_open, honor_unsafe },
      path,
    });
  }

  function readGroup(event: Hook["event"], group: unknown, path: Path): void {
    if (!isRecord(group)) return skip(path, "expected a matcher and its hooks.");
    const matcher = group.matcher ?? "";
    if (typeof matcher !== "string") return skip([...path, "matcher"], "expected text.");
    const problem = matcherProblem(matcher);
    if (problem) return skip([...path, "matcher"], problem);
    if (group.hooks === undefined) return readHandler(event, matcher, group, path);
    if (!Array.isArray(group.hooks)) return skip([...path, "hooks"], "expected a list.");
    group.hooks.forEach((one, index) =>
      readHandler(event, matcher, one, [...path, "hooks", index]),
    );
  }

  function readEvents(events: unknown, path: Path): void {
    if (events === undefined) return;
    if (!isRecord(events)) return skip(path, "expected pre_tool_use or post_tool_use under it.");
    for (const [key, groups] of Object.entries(events)) {
      const [event, at] = [eventOf(key), [...path, key]];
      if (!event) skip(at, "hooks run only before and after tool calls.");
      else if (!Array.isArray(groups)) skip(at, "expected a list.");
      else groups.forEach((group, index) => readGroup(event, group, [...at, index]));
    }
  }

  if (isRecord(data)) readEvents(data.hooks, ["hooks"]);
  if (isRecord(data) && isRecord(data.agent)) readEvents(data.agent.hooks, ["agent", "hooks"]);
  return config;
}

function eventOf(key: string): Hook["event"] | undefined {
  const bare = (name: string): string => name.replace(/[-_]/g, "").toLowerCase();
  return HOOK_EVENTS.find((event) => bare(event) === bare(key));
}

/** Claude Code fills its folders into arguments too. */
function quoteArgument(argument: string): string {
  const parts = argument.split(/(\$\{CLAUDE_\w+\})/);
  const quoted = parts.map((part, index) => (index % 2 ? `"${part}"` : part && shellQuote(part)));
  return quoted.join("") || "''";
}
