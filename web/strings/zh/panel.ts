import type { Catalogue } from "../en/index.ts";

export const panel: Catalogue["panel"] = {
  label: "面板",
  open: "打开面板",
  close: "关闭面板",
  resize: "调整面板大小",
  failed: "无法显示此选项卡",
};
