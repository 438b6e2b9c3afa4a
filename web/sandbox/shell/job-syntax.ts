// just-bash runs `a &` in the foreground, has no `$!`, and ignores `wait`. These rewrites lead all
// three to commands of ours.
import { Bash } from "just-bash/browser";
import { shellQuote } from "../../../worker/protocol/shell-quote.ts";
import {
  type Command,
  nameOf,
  nodesIn,
  type Script,
  type SimpleCommand,
  type Statement,
  statementOf,
  type Transform,
  wordOf,
} from "./syntax.ts";

export const START_JOB = "_job";
export const WAIT = "_wait";
export const LAST_PID = "_LAST_PID";

type Definition = Command & { type: "FunctionDef" };
interface Expansion {
  type: "ParameterExpansion";
  parameter: string;
}

/** A job's line ends in its syntax tree, as just-bash cannot print every tree back faithfully. */
const TREE = "\n#job:";

/** Must see each script before any other rewrite does. */
export class JobSyntax implements Transform {
  readonly name = "jobs";
  readonly #functions = new Map<string, Definition>();
  #tree: Statement[] = [];

  /** The line that runs a detached statement in another shell, with these arrays and functions. */
  lineFor(tree: string, arrays: string[]): string {
    const functions = [...this.#functions.values()].map(statementOf);
    return `${assignments(arrays)}\n:${TREE}${JSON.stringify([...functions, JSON.parse(tree)])}`;
  }

  /** Returns the text to execute for a shell's line, which may be one from `lineFor`. */
  open(line: string): string {
    const at = line.lastIndexOf(`${TREE}[{"type":"Statement"`);
    if (at < 0) return line;
    this.#tree = JSON.parse(line.slice(at + TREE.length)) as Statement[];
    return line.slice(0, at);
  }

  transform({ ast }: { ast: Script }): { ast: Script } {
    ast.statements.push(...this.#tree.splice(0));
    for (const definition of nodesIn<Definition>(ast, "FunctionDef")) {
      this.#functions.set(definition.name, structuredClone(definition));
    }
    for (const expansion of nodesIn<Expansion>(ast, "ParameterExpansion")) {
      if (expansion.parameter === "!") expansion.parameter = LAST_PID;
    }
    for (const command of nodesIn<SimpleCommand>(ast, "SimpleCommand")) {
      if (nameOf(command) === "wait") command.name = wordOf(WAIT);
    }
    return { ast };
  }
}

/** Turns `a &` into `_job LABEL TREE`, then `NAME COUNT KEY… VALUE…` for each array that it names. */
export function detach(statement: Statement): void {
  const job = { ...statement, background: false };
  const label = sourceOf([job]);
  const names = new Set(label.match(/(?<=\$\{[#!]?)[a-z_]\w*(?=\[)/gi));
  const arrays = [...names].map(
    (name) => `${name} \${#${name}[@]} "\${!${name}[@]}" "\${${name}[@]}"`,
  );
  const { ast } = new Bash({ commands: [] }).transform(`/bin/${START_JOB} ${arrays.join(" ")}`);
  const [starter] = nodesIn<SimpleCommand>(ast, "SimpleCommand");
  starter?.args.unshift(wordOf(label), wordOf(JSON.stringify(job)));
  Object.assign(statement, ast.statements[0]);
}

/** just-bash prints a tree only as the result of a rewrite. */
function sourceOf(statements: Statement[]): string {
  const printer = new Bash({ commands: [] });
  const ast: Script = { type: "Script", statements };
  printer.registerTransformPlugin({ name: "print", transform: () => ({ ast }) });
  return printer.transform("").script;
}

/** One element at a time, since just-bash's `declare a=(…)` would run what the values hold. */
function assignments([name, count, ...rest]: string[]): string {
  if (!name) return "";
  const keys = rest.splice(0, Number(count));
  const values = rest.splice(0, keys.length);
  const kind = keys.every((key) => /^\d+$/.test(key)) ? "a" : "A";
  const elements = keys.map(
    (key, index) => `_key=${shellQuote(key)}; ${name}[$_key]=${shellQuote(values[index] ?? "")}\n`,
  );
  return `declare -${kind} ${name}\n${elements.join("")}${assignments(rest)}`;
}
