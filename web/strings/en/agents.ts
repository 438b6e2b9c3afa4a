const conversations = (count: number): string =>
  count === 1 ? "1 conversation" : `${count === 0 ? "no" : count} conversations`;

export const agents = {
  title: "Agents",
  label: "Agent",
  intro: "Each agent has its own instructions, tools, skills, memory and secrets.",
  firstAgent: "Default agent",
  firstProject: "Default project",
  all: "All agents",
  manage: "Manage agents",
  settings: "Agent settings",
  missingTitle: "No such agent",
  missingText: "It was deleted, or it belongs to another project.",
  name: "Name",
  new: "New agent",
  create: "Create",
  copy: "Make a copy",
  copyOf: (name: string): string => `${name} copy`,
  copyHint: "The copy has no secrets and no conversations.",
  import: "Import an agent",
  importHint: "Whatever it would run by itself waits for your approval.",
  remove: "Delete",
  removeTitle: (name: string): string => `Delete “${name}”?`,
  removeText: (count: number): string =>
    `Its files, memory, secrets and snapshots go for good. It has ${conversations(count)}` +
    (count === 0 ? "." : ", which will go too."),
  actionsFor: (name: string): string => `Actions for ${name}`,
  newChat: "Chat",
  newChatWith: (name: string): string => `Chat with ${name}`,
  handOver: (name: string): string => `Hand over to ${name}`,
  conversations: (count: number): string => conversations(count).replace("no", "No"),
  save: "Save",
  saved: "Saved.",
  reset: "Use the default",
  wasReset: "The default is back.",
  notANumber: "Enter a number, or leave it empty for the default.",
  conflict: (path: string): string =>
    `${path} has changed since you began. Save again to replace it with your text.`,
  brokenTitle: "Some settings cannot be read",
  brokenText: "Their defaults apply until this is mended, here or under Files.",
  ignoredTitle: "Some settings do nothing",
  tabs: {
    prompt: "Prompt",
    model: "Model",
    tools: "Tools",
    vault: "Vault",
    files: "Files",
    snapshots: "Snapshots",
  },
  keys: {
    name: { label: "Name" },
    description: { label: "Description" },
    runtime: { label: "Runtime" },
    system_prompt: {
      label: "Template",
      hint: "Placeholders such as {{AGENTS_MD}} are filled in as a conversation starts.",
    },
    max_turns: { label: "Replies in one task", hint: "-1 is no cap." },
    "model.thinking_level": { label: "Thinking" },
    "model.max_tokens": { label: "Tokens in one reply", hint: "Includes reasoning." },
    "model.temperature": { label: "Temperature", hint: "Empty leaves it to the provider." },
    "model.timeoutMs": { label: "Longest silence (ms)", hint: "Then the request is tried again." },
    "compaction.mode": { label: "Old context" },
    "compaction.max_context_length": {
      label: "At this many tokens",
      hint: "Or sooner, if the model's window is smaller.",
    },
    "compaction.max_session_turns": { label: "At this many replies", hint: "-1 is never." },
    "compaction.rolling_window_turns": {
      label: "Rolling window",
      hint: "The exchanges to keep. 0 is off.",
    },
    "compaction.prompt": { label: "Request for a summary", hint: "Empty uses Floe's own." },
  },
  prompt: {
    title: "Instructions",
    description:
      "A workspace's own AGENTS.md and SOUL.md are added to these. Changes reach new conversations.",
    instructions: {
      label: "AGENTS.md",
      placeholder: "What this agent does, and the rules that it follows.",
    },
    soul: { label: "SOUL.md", placeholder: "Who it is and how it speaks." },
  },
  sharedSoul: {
    title: "For every agent",
    description: "This comes ahead of each agent's own instructions, in all projects.",
    label: "Shared SOUL.md",
    placeholder: "Answer in British English, and keep it short.",
  },
  assembled: {
    title: "Assembled prompt",
    description: "What a new conversation in an empty workspace starts with. Counts err high.",
    promptTokens: (count: string): string => `Prompt: about ${count} tokens`,
    toolTokens: (count: string): string => `Tools: about ${count} tokens`,
  },
  start: {
    title: "New conversations",
    description: "What they start with. Each can choose otherwise.",
    model: "Model",
    projectModel: "The project's default",
    missingModel: "This project has no such model. Choose another.",
    lastRuntime: "The one last chosen",
  },
  replies: { title: "Replies", description: "An empty field takes the value shown in grey." },
  compaction: {
    title: "Compaction",
    description: "How a long conversation makes room.",
    modes: { summarize: "Summarise it", discard: "Discard it" },
  },
  builtin: { title: "Built-in tools", description: "The model is offered the ticked ones." },
  extensions: {
    waiting: "Needs your approval",
    review: "Review",
    edit: "Edit",
    approve: "Approve",
    reviewTitle: (name: string): string => `Approve ${name}?`,
    reviewText: "An agent or an import wrote this. If it changes, you are asked again.",
    badName: "Start with a letter, and use only letters, digits, _ and -.",
    taken: (name: string): string => `The name ${name} is taken.`,
    tool: {
      title: "Custom tools",
      description: "A YAML file in tools/, with a schema and a command, is a tool.",
      add: "New tool",
      sample: `description: Counts the words in a text.
parameters:
  type: object
  properties:
    text: { type: string, description: The text to count }
  required: [text]
# Each argument is in $ARG_<NAME>, and all are in $ARGS as JSON. This folder is $TOOL_DIR.
command: printf %s "$ARG_TEXT" | wc -w
permission: rw # r promises that it changes nothing
`,
    },
    command: {
      title: "Slash commands",
      description: "A Markdown file in commands/ is a prompt that you send by its name.",
      add: "New command",
      sample: `---
description: Explain something simply
argument-hint: TOPIC
---
Explain $ARGUMENTS in plain words, with one example.
`,
    },
  },
  vault: {
    title: "Secrets",
    description:
      "Commands get these as environment variables. The model sees only their names, and a value in any output is masked.",
    add: "Add a secret",
    value: "Value",
    valueHint: "It cannot be shown again. Under 6 characters, it is not masked in output.",
    nameHint: "Such as GITHUB_TOKEN.",
    replaces: "This replaces the secret of that name.",
    replace: (name: string): string => `Replace ${name}`,
    remove: (name: string): string => `Delete ${name}`,
    removeText: "The value cannot be brought back.",
    named: "Tell the model their names",
    containerTitle: "WebContainer",
    containerText:
      "Node and npm run in StackBlitz's WebContainer. It is a third party's and has a network, so any package there could send a secret away.",
    share: "Give the secrets to programs in the WebContainer",
  },
  snapshots: {
    title: "Snapshots",
    description:
      "A snapshot holds the agent's files without its secrets. Importing or restoring one first saves what it replaces.",
    none: "None yet. Save one before a change that you may want to take back.",
    save: "Save a snapshot",
    export: "Export",
    import: "Import",
    restore: "Restore",
    download: "Download",
    removeText: "The agent stays as it is now.",
    replaced: (by: string, saved: string): string =>
      `The agent is now ${by}. What it was is saved as ${saved}.`,
    tooLarge: "A snapshot holds at most 250 MB.",
  },
  projects: {
    title: "Projects",
    label: "Project",
    description:
      "Each has its own agents, conversations, models, approval rules and spending caps.",
    new: "New project",
    newHint: "It starts with one agent and no models.",
    copyHint: "The copy has the models, rules and agents, but no secrets and no conversations.",
    rename: "Rename",
    shown: "Current",
    switch: "Switch",
    switchTo: (name: string): string => `Switch to ${name}`,
    removeText: (count: number): string =>
      `Its agents, models and keys go for good. It has ${conversations(count)}` +
      (count === 0 ? "." : ", which will go too."),
  },
  chat: {
    title: "Conversation settings",
    description: "These apply here only. Whatever is left alone follows the agent.",
    promptTitle: "Prompt",
    promptText: "A conversation keeps the prompt and tools that it started with.",
    reload: "Reload from the agent's files",
    reloaded: "This conversation has the agent's present prompt and tools.",
    rawTitle: "All overrides",
    rawText: "With the keys of system_config.yaml.",
    rawLabel: "YAML",
  },
  commands: {
    agent: "Hand this conversation to another agent",
    config: "Open the agent's settings, or with “chat” this conversation's",
    which: (ids: string): string => `Name one of the agents: ${ids}.`,
    chooseFirst: (id: string): string => `Send /agent ${id} by itself, and then your message.`,
  },
};
