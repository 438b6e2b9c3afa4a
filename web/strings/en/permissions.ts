export const permissions = {
  always: "From now on, do not ask to",
  or: " or",
  comma: ",",
  verbs: { command: "run", write: "write", read: "read", tool: "use", host: "reach" },
  outside: (path: string): string => `Outside the workspace: ${path}`,
  title: "Always allowed",
  description:
    "Calls that need no approval. * stands for any text, and each part of a compound command needs a rule.",
  kinds: { command: "Command", write: "Write", read: "Read", tool: "Tool", host: "Host" },
  examples: {
    command: "npm test *",
    write: "/workspace/*",
    read: "/etc/*",
    tool: "kill_command",
    host: "*.wikipedia.org",
  },
  everywhere: "everywhere",
  kind: "Kind of rule",
  pattern: "Pattern",
  newPattern: "New pattern",
  add: "Add rule",
  remove: (pattern: string): string => `Remove ${pattern}`,
};
