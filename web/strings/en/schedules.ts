const UNITS = { m: "minute", h: "hour", d: "day" };

export const schedules = {
  title: "Schedules",
  intro:
    "A browser runs schedules only while Floe is open in a tab. Of the runs missed meanwhile, the latest starts when you return, if it is less than a day late.",
  emptyTitle: "No schedules yet",
  emptyText:
    "Have an agent do something at a set time, once or again and again. A browser runs schedules only while Floe is open in a tab.",
  create: "New schedule",
  enabled: "Tell the agent that it can write schedules",
  statuses: {
    active: "Active",
    paused: "Paused",
    unapproved: "Needs approval",
    finished: "Finished",
    broken: "Cannot be read",
  },
  once: "Once",
  every: (count: number, unit: keyof typeof UNITS): string =>
    count === 1 ? `Every ${UNITS[unit]}` : `Every ${count} ${UNITS[unit]}s`,
  repeats: "Repeats",
  until: (rhythm: string, end: string): string => `${rhythm}, until ${end}`,
  next: "Next run",
  last: "Last run",
  none: "None",
  running: "Running",
  outcomes: { completed: "Done", other: "Did not finish" },
  notStarted: (problem: string): string => `The last run could not start. ${problem}`,
  skipped: {
    late: (time: string): string => `The run of ${time} was skipped: it was more than a day late.`,
    busy: (time: string): string => `The run of ${time} was skipped: the one before had not ended.`,
  },
  unapproved:
    "An agent, an import or another device wrote this. It does not run until you approve it, and then runs with nobody watching.",
  overdue: "As soon as it is approved, if less than a day late",
  approve: "Approve",
  actionsFor: (name: string): string => `Actions for ${name}`,
  runNow: "Run now",
  pause: "Pause",
  resume: "Resume",
  edit: "Edit",
  remove: "Delete",
  removeTitle: (name: string): string => `Delete “${name}”?`,
  removeText: "The conversations of its earlier runs stay.",
  device: {
    fact: "Runs on",
    self: "This device",
    runHere: "Run on this device",
    toRunner: "Continue on the runner",
    approveHere: "Approve and run on this device",
    lastElsewhere: (device: string): string => `Shown on ${device}`,
    unapproved: (device: string): string =>
      `As it reads now, it has not been approved on ${device}, so it does not run.`,
    moving: (from: string, to: string): string =>
      `It moves to ${to} as soon as ${from} is online. Until then it runs there.`,
    gone: (device: string): string =>
      `${device} no longer syncs, so this schedule is not run here.`,
    withoutFilesTitle: "Move it without its files?",
    withoutFiles: (device: string): string =>
      `Its workspace stays on ${device}. From now on, each run starts in an empty one.`,
    takeOver: "Take over",
    takeOverTitle: (device: string): string => `Take over without asking ${device}?`,
    takeOverText: (device: string): string =>
      `Do this if ${device} is gone for good. If it is only offline, the schedule runs on both devices until it syncs again.`,
  },
  form: {
    editTitle: (name: string): string => `Edit “${name}”`,
    name: "Name",
    agent: "Agent",
    prompt: "Prompt",
    promptExample: "Check yesterday's builds and summarise the failures",
    start: "First run",
    timezone: "Time zone",
    period: "Repeat every",
    periodHint: "30m, 12h or 7d. Empty for once.",
    end: "End (optional)",
    target: "Runs in",
    fresh: "A new conversation",
    freshIn: (workspace: string): string => `A new conversation in ${workspace}`,
    existing: (title: string): string => `The conversation “${title}”`,
    model: "Model",
    defaultModel: "The default",
    save: "Save",
    saveAndApprove: "Save and approve",
  },
};
