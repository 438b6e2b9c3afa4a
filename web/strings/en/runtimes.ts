export const runtimes = {
  label: "Runtime",
  kinds: {
    webcontainer: {
      name: "WebContainer",
      text: "Node, npm and dev servers. They run in a third party’s container (StackBlitz), which has a network.",
      caution: "Third party, with a network",
    },
    offline: {
      name: "Offline",
      text: "Bash, Python, git and a small Node without npm. Commands have no network.",
    },
  },
  off: "Turned off in Settings.",
  starting: "Starting…",
  unavailable: (name: string): string => `${name} unavailable`,
  fallback: "A small built-in Node runs in its place.",
  reloadToRetry: "Reload Floe to try again.",
  settings: {
    title: "WebContainer",
    description:
      "Runs Node, npm and dev servers in this browser. It is a service of StackBlitz, loaded when a command first needs it. It gets a copy of the workspace, and has a network.",
    enable: "Use WebContainer",
    whenOff: "New conversations use the Offline runtime, and StackBlitz is never contacted.",
    licence: "Commercial use in production needs a licence from StackBlitz.",
    terms: "Read the terms",
    test: "Test this runtime",
    results: "Test results",
    passed: "Every check passed.",
    failed: "A check failed",
    marks: { passed: "Passed", failed: "Failed", running: "Running", waiting: "Not run" },
    checks: {
      start: "Starts, and has npm",
      pipes: "Pipes and exit codes",
      files: "Files go in and come back",
      input: "Live output and typed input",
      interrupt: "Ctrl-C",
      packages: "Installs and runs a package",
    },
  },
  preview: {
    tab: "Preview",
    server: "Server",
    port: (port: number): string => `Port ${port}`,
    show: (port: number): string => `Preview port ${port}`,
    path: "Path",
    reload: "Reload the preview",
    frame: (port: number): string => `Preview of port ${port}`,
    empty: {
      title: "No server is running",
      text: "Ask the agent to start one, or run npm run dev in the terminal. Its page opens here.",
    },
    onRunner: {
      title: "Servers run on the runner",
      text: "Open a server's address in a browser on that computer. To see an HTML file, open it under Files.",
    },
    needsContainer: {
      title: "Servers need WebContainer",
      text: "This conversation cannot run one. To see an HTML file, open it under Files.",
    },
  },
};
