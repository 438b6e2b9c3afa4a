/** Of the commands that keep running. */
export const servingEn = {
  web: {
    running: (url: string) => `Floe is running at ${url}/ (Ctrl+C stops it)`,
    reached: (url: string) => `Other devices reach it at ${url}/`,
  },
  relay: { running: (url: string) => `The relay is running at ${url} (Ctrl+C stops it)` },
  pair: {
    running: (url: string) => `Floe is running at ${url}/`,
    sharing: (folders: string) => `Sharing ${folders}`,
    unconfined:
      "File access stays inside, but commands run as you and can reach whatever you can. --confine keeps them inside too.",
    confined: "File access and commands stay inside. Commands can still use the network.",
    noSchedules: (cause: string) => `Schedules will not fire here: ${cause}`,
    stranded: (cause: string) => `Work that was handed over cannot go on: ${cause}`,
    relayLost: (cause: string, relay: string) => `${cause} Trying ${relay} again until it works.`,
    relayFound: "Connected to the relay again.",
    openLink: "To pair a device, open this link on it. It works once, for five minutes.",
    noQrCode: `A phone or another computer needs the app and the relay on HTTPS, so there is no QR code.
To get one, point an HTTPS tunnel at "floe web --public-url URL" and run this command again,
or name a deployment with --relay and --app.`,
    keys: "Enter makes a new link. Ctrl+C stops the runner and its commands.",
    asks: (name: string, code: string) => `"${name}" asks to pair, with the code ${code}.`,
    choices: `Pair it only if it shows the same code.
  y  yes, with every right: it runs commands as you
  c  it reads the shared files, and reaches models through this machine
  v  it only reads the shared files
  n  no`,
    question: "Pair it? [y/c/v/N] ",
    nobodyToAsk: (name: string) =>
      `"${name}" asked to pair, but nobody can answer here. Use --yes.`,
    gone: "The device has left.",
    paired: (name: string, code: string, rights: string) =>
      `Paired "${name}" (code ${code}): ${rights}.`,
    declined: (name: string) => `"${name}" was not paired.`,
    attendance: {
      connected: (name: string) => `"${name}" connected.`,
      disconnected: (name: string) => `"${name}" disconnected.`,
      introduced: (name: string, rights: string) =>
        `"${name}" was let in by a paired device: ${rights}.`,
      revoked: (name: string) => `"${name}" was revoked.`,
    },
    untitled: "A conversation",
    work: {
      arrived: (title: string) => `"${title}" was handed over to this runner.`,
      began: (title: string) => `"${title}" is at work.`,
      waits: (title: string) => `"${title}" waits for an approval from one of your devices.`,
      ended: (title: string, outcome: string) => `"${title}" has ended its task: ${outcome}.`,
      left: (title: string) => `"${title}" was taken back.`,
    },
  },
};
