export const settings = {
  title: "Settings",
  language: {
    title: "Language",
    description: "Kept on this device. Changing it reloads this tab.",
    automatic: "Automatic",
  },
  theme: {
    title: "Appearance",
    description: "Kept on this device.",
    names: { system: "System", light: "Light", dark: "Dark" },
  },
};
