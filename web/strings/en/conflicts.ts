const SETTINGS: Partial<Record<string, string>> = {
  name: "The project's name",
  search: "The search service",
  default_model: "The default model",
  vision_model: "The model that reads images",
  embedding_model: "The embedding model",
};

export const conflicts = {
  title: "Conflicts",
  count: (count: number): string => (count === 1 ? "1 to settle" : `${count} to settle`),
  intro:
    "These were changed on two devices at once. Every version is kept until you choose, and your choice reaches all devices.",
  more: (count: number): string => `${count} more will follow as you settle these.`,
  emptyTitle: "No conflicts",
  emptyText: "When two devices change the same file at once, both versions wait here for you.",
  toDevices: "Devices",
  review: "Settle conflicts",
  settings: SETTINGS,
  model: (name: string): string => `The model ${name}`,
  unknownDevice: "Another device",
  thisDevice: "This device",
  executable: "Executable",
  inUse: "In use",
  keep: "Keep",
  keepFrom: (device: string): string => `Keep the version from ${device}`,
  download: (device: string): string => `Download the version from ${device}`,
  keepBoth: (versions: number): string => (versions > 2 ? "Keep all" : "Keep both"),
  keepBothHint: "What is in use stays. The rest goes to the agent's conflicts folder.",
  keepFolder: "Keep only the folder",
  displaced: "Another device made a folder with this file's name. The folder is in use.",
  noDiff: "These cannot be compared here. Download them to look.",
  merge: "Merge…",
  mergesCleanly: "The changes do not overlap.",
  mergeTitle: (name: string): string => `Merge ${name}`,
  mergeClean: "The file with the changes from both devices",
  mergeMarked: "Where the changes overlap, both stand between <<<<<<< and >>>>>>>",
  marksLeft: "Choose between the marked lines, and delete the marks.",
  settled: (name: string, copies: string[]): string =>
    copies.length > 0
      ? `Settled ${name}. Among the agent's files you now also have ${copies.join(" and ")}.`
      : `Settled ${name}.`,
  leftOut: "Left out",
  leftOutText: "These are not kept alike between this device and the others.",
  leftOutCount: (count: number): string =>
    count === 1 ? "One file does not sync." : `${count} files do not sync.`,
  seeWhy: "See why",
  keys: {
    title: "Keys and vault values",
    text: "They stay on the device where you entered them, unless you send them. Only the device that you choose can read them. If you stop, it is asked to forget them.",
    sendTo: (device: string): string => `Send them to ${device}`,
    received: (count: number, device: string): string =>
      `This device has ${count === 1 ? "one" : count} from ${device}.`,
  },
};
