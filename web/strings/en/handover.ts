import type { Right } from "../../../worker/protocol/client/devices.ts";

export const handover = {
  continue: "Continue on the runner",
  command: "Continue this conversation on a runner, with every tab closed",
  text: (runner: string): string =>
    `The conversation moves to ${runner} and goes on there with every tab closed. You can watch it, answer it and take it back.`,
  confirm: "Hand over",
  runner: "Runner",
  mode: "Approval mode on the runner",
  noRunner:
    "This takes a runner. Start “floe pair” on a computer, and open the link that it prints.",
  noFittingRunner:
    "No other runner can take this. It has to be paired with this device, with the right to a shell. A conversation in a runner's own folder can go only to that runner.",
  away: (runner: string): string =>
    `${runner} cannot be reached just now. Check that “floe pair” is running there.`,
  stillMoving: "This device is up to date. The move ends once both devices have synced.",
  notes: {
    step: "The agent finishes its present step first.",
    question: "The open question is asked again there.",
    sameFolder: "It stays in the same folder.",
    newFolder: "Its files go to a folder of the runner's.",
    leftOut: "Files over 16 MiB, links, .git and what git ignores stay behind.",
    unconfined: "Commands then run in a real shell, as you.",
    confined: "Commands then run in a real shell, confined to that and the shared folders.",
    jobs: "Its background jobs are stopped, and the agent is told.",
    holds:
      "The runner keeps a readable copy of all that syncs: conversations, their files and agents.",
    newSpace: (relay: string): string =>
      `This turns on sync, end-to-end encrypted, through the relay at ${relay}.`,
    loopback: (host: string): string => `The model's address, ${host}, then means that computer.`,
  },
  choices: {
    key: "Send the model's key",
    keyHint: "Only to this runner, which keeps it. Otherwise it needs one of its own.",
    vault: "Send the agent's secrets",
    hook: "Run this hook there",
    mcp: (name: string): string => `Connect the MCP server ${name} there`,
    schedules: (name: string): string => `Allow the schedule ${name} there`,
    file: (path: string): string => `Allow ${path} there`,
    introduce: (name: string): string => `Let ${name} use the runner too`,
  },
  schedule: {
    text: (schedule: string, runner: string): string =>
      `“${schedule}” then runs on ${runner}, with every tab closed. Each run asks before it edits a file or runs a command.`,
    bindTitle: "Move its files too?",
    bindText: (workspace: string): string =>
      `Files move with a conversation. So from now on, each run continues one new conversation in ${workspace}, and you hand that over next.`,
    bind: "Continue",
  },
  equip: {
    title: "Keys and approvals on the runner",
    text: (runner: string): string =>
      `Keys and approvals do not come with sync. Choose what ${runner} gets for this agent.`,
    confirm: "Send",
    done: "The runner has them from its next task on.",
  },
  introduce: {
    unknown: "Syncs with this device, but cannot use the runner",
    confirm: "Let in",
    title: (device: string, runner: string): string => `Let ${device} use ${runner}?`,
    text(rights: Right[]): string {
      if (rights.includes("shell"))
        return "It can then approve and run commands there, as this device can.";
      return rights.includes("chat")
        ? "It can then watch, chat and deny there, and read the shared folders."
        : "It can then watch there, and read the shared folders.";
    },
  },
  pending: {
    title: (name: string): string => `Moving to ${name}`,
    text: "It leaves once the present step is done. Floe has to stay open where it runs until then.",
    cancel: "Cancel the move",
    failed: (name: string): string => `It could not move to ${name}`,
    dismiss: "Dismiss",
  },
  takeBack: {
    fromRunner: "Take back",
    fromBrowser: "Continue here",
    title: (name: string): string => `Bring it here from ${name}?`,
    text: "The conversation comes to this device with its files, and then runs only while Floe is open here.",
  },
};
