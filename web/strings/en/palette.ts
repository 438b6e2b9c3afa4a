export const palette = {
  title: "Command palette",
  placeholder: "Go to a page or a conversation",
  placeholderWithCommands: "Search, or type / for commands",
  actions: "Actions",
  commands: "Commands",
  agentTab: "Agent",
  theme: (name: string): string => `Theme: ${name}`,
  nothing: "Nothing matches.",
  notLoaded: "The command palette could not be loaded. Check the connection, and reload Floe.",
  keys: { move: "Move", choose: "Choose", close: "Close" },
};
