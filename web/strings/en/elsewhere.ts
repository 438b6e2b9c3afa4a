export const elsewhere = {
  label: "Where this conversation runs",
  thisDevice: "this device",
  otherDevice: "another device",
  running: (name: string): string => `Running on ${name}`,
  moving: (name: string): string => `Moving to ${name}…`,
  outOfReach: (name: string): string => `${name} is out of reach`,
  states: {
    online: (name: string): string => `Runs on ${name}`,
    connecting: (name: string): string => `Connecting to ${name}…`,
    away: (name: string): string => `${name} is away`,
    refused: (name: string): string => `${name} does not let this device in`,
    gone: (): string => "Its device is no longer linked to this one",
  },
  details: {
    away: {
      browser: "You see it as it was last synced. It goes on when Floe is open there.",
      runner: "You see it as it was last synced. It goes on when floe pair is running there.",
    },
    noRelay: "This device cannot reach the relay. You see what was last synced.",
    gone: "This copy can be read, but not added to.",
    chat: "You can chat and deny. Commands and changes need a device with full access.",
    view: "This device may only view.",
  },
  objections: {
    viewOnly: "This device may only view.",
    noShell: "This device does not have full access.",
    away: (name: string): string => `${name} is away.`,
    gone: "This is a copy, and its device is no longer linked to this one.",
    here: "The conversation is still moving to this device.",
  },
  draftKept: (objection: string): string => `${objection} Your draft is kept.`,
  onlyDeny: "This device may deny, but allowing needs full access.",
  delivering: (name: string): string => `Waiting for ${name} to take your answer…`,
  readOnlyFiles: (objection: string): string => `Read-only. ${objection}`,
  copiedFiles: (name: string): string =>
    `These are the files as last synced. Ignored files, links, files over 16 MiB and real folders stay on ${name}.`,
  deletedEverywhere: "Your other devices delete it too.",
  onlyAtHome: (name: string): string => `This opens only on ${name}.`,
  restraint: {
    text: (name: string): string =>
      `${name} wrote here without full access, so commands and changes need approval.`,
    lift: "Approve as usual",
  },
  fork: {
    offer: "Continue in a fork",
    title: "Continue in a fork?",
    text: (name: string): string =>
      `A new conversation on this device gets the history and your draft. The original stays on ${name}, and the two are not merged.`,
    confirm: "Fork",
    unfinished: "The step that was under way is left out, and may still finish there.",
    files: "It gets its own copy of the files, as they were last synced.",
    otherRuntime:
      "It gets a copy of the files as they were last synced. Their runtime is not available here, so commands run in the built-in shell.",
    sameFolder: "It works in the same folder of the runner.",
    noFolder:
      "The files are on a runner that this device is not paired with, so it starts in an empty workspace.",
    noKey: (model: string): string =>
      `${model} has no key on this device. If it needs one, add it under Models.`,
    unusableModel: (model: string, problem: string): string =>
      `${model} cannot be used here yet. ${problem}`,
    otherModel: (model: string, usual: string): string =>
      `${model} is not set up here, so it goes on with ${usual}.`,
    noModel: "No model is set up on this device. Add one under Models first.",
  },
};
