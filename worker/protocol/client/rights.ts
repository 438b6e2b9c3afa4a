// What another device may ask of a session's home, and the right that it takes.
import type { Right } from "../../../relay/link/terms.ts";
import type { Commands, Queries, Topic } from "./index.ts";
import type { Operation, ParsedInputOf } from "./operation.ts";

/** No operation of these families is ever served to another device. */
type Unserved =
  | "agent"
  | "backup"
  | "benchmark"
  | "builder"
  | "caps"
  | "case"
  | "conflict"
  | "evaluation"
  | "export"
  | "extension"
  | "hooks"
  | "import"
  | "knowledge"
  | "mcp"
  | "memory"
  | "model"
  | "optimise"
  | "project"
  | "replay"
  | "rule"
  | "runner"
  | "runtime"
  | "schedule"
  | "skill"
  | "snapshot"
  | "soul"
  | "storage"
  | "sync"
  | "trace"
  | "usage"
  | "vault"
  | "version"
  | "web"
  | "workspace";

/** `prompt` is the chat right, for an operation that sets the model going or gives it words. */
export type Need = Right | "prompt";

/** A new operation does not compile until it, or its family, is named in this file. */
type Table<Ops extends Record<string, Operation>> = {
  [Name in Exclude<keyof Ops, `${Unserved}.${string}`>]:
    Need | "never" | ((input: ParsedInputOf<Ops[Name]>) => Need);
};

const COMMANDS: Table<Commands> = {
  "session.send": "prompt",
  "session.continue": "prompt",
  "queue.add": "prompt",
  "queue.send": "prompt",
  "goal.start": "prompt",
  "exchange.retry": ({ files }) => (files ? "shell" : "prompt"),
  "exchange.edit": ({ files }) => (files ? "shell" : "prompt"),
  "exchange.undo": ({ files }) => (files ? "shell" : "chat"),
  "session.approve": ({ decision, reason }) => {
    if (decision === "allow") return "shell";
    return reason ? "prompt" : "chat";
  },
  "session.update": ({ approval_mode }) => (approval_mode ? "shell" : "chat"),

  "session.stop": "chat",
  "session.retryNow": "chat",
  "session.compact": "chat",
  "session.entitle": "chat",
  "queue.recall": "chat",
  "goal.end": "chat",
  "shell.stop": "chat",
  "process.stop": "chat",

  "shell.run": "shell",
  "terminal.open": "shell",
  "terminal.write": "shell",
  "terminal.close": "shell",
  "file.save": "shell",
  "file.create": "shell",
  "file.put": "shell",
  "file.announce": "shell",
  "file.move": "shell",
  "file.remove": "shell",
  "attachment.remove": "shell",
  "plan.setStatus": "shell",
  "rewind.restore": "shell",
  "rules.change": "shell",
  "screenshot.give": "shell",
  "session.configure": "shell",
  "session.refresh": "shell",
  "session.handOver": "shell",
  "handover.begin": "shell",
  "handover.cancel": "shell",

  // Each device does these itself, to its own copy.
  "session.fork": "never",
  "session.continueFrom": "never",
  "session.delete": "never",
  "session.create": "never",
  "session.start": "never",
  "screenshot.enable": "never",
  "handover.equip": "never",
  "handover.toRunner": "never",
  "handover.takeBack": "never",
  "handover.introduce": "never",
  "handover.unpack": "never",
  "handover.withdraw": "never",
};

const QUERIES: Table<Queries> = {
  "session.page": "view",
  "session.records": "view",
  "exchange.find": "view",
  "plan.list": "view",
  "file.stat": "view",
  "file.list": "view",
  "file.walk": "view",
  "file.read": "view",
  "file.text": "view",
  "rewind.history": "view",
  "rewind.diff": "view",
  // It takes a checkpoint.
  "rewind.preview": "shell",

  "session.list": "never",
  "session.get": "never",
  "session.defaults": "never",
  "session.search": "never",
  "session.export": "never",
  "session.config": "never",
  "rules.list": "never",
  "screenshot.isEnabled": "never",
  "handover.luggage": "never",
  "handover.strangers": "never",
  "handover.members": "never",
};

const TOPICS: Record<Topic["name"], Right | "never"> = {
  // Cut down to the summaries of the sessions that are served.
  app: "view",
  session: "view",
  processes: "view",
  terminal: "shell",

  benchmarks: "never",
  conflicts: "never",
  devices: "never",
  homes: "never",
  keys: "never",
  knowledge: "never",
  optimisations: "never",
  runtimes: "never",
  schedules: "never",
  sync: "never",
};

const TABLES = { command: COMMANDS, query: QUERIES, topic: TOPICS };
export type Kind = keyof typeof TABLES;

type Row = Need | "never" | ((input: unknown) => Need);

function rowOf(kind: Kind, name: string): Row {
  const table = TABLES[kind] as Record<string, Row>;
  return (Object.hasOwn(table, name) && table[name]) || "never";
}

export function isServed(kind: Kind, name: string): boolean {
  return rowOf(kind, name) !== "never";
}

/** `input` has passed the operation's schema. */
export function needOf(kind: Kind, name: string, input: unknown): Need | "never" {
  const row = rowOf(kind, name);
  return typeof row === "function" ? row(input) : row;
}

/** The session that an operation's input, or a topic, is about. */
export function sessionIdIn(input: unknown): string | undefined {
  if (typeof input !== "object" || input === null) return undefined;
  if ("place" in input) return sessionIdIn(input.place);
  return "sessionId" in input && typeof input.sessionId === "string" ? input.sessionId : undefined;
}
