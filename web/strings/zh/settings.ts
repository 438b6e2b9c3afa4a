import type { Catalogue } from "../en/index.ts";

export const settings: Catalogue["settings"] = {
  title: "设置",
  language: {
    title: "语言",
    description: "仅保存在此设备上。更改后会刷新此标签页。",
    automatic: "自动",
  },
  theme: {
    title: "外观",
    description: "仅保存在此设备上。",
    names: { system: "跟随系统", light: "浅色", dark: "深色" },
  },
};
