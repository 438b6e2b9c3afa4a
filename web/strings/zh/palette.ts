import type { Catalogue } from "../en/index.ts";

export const palette: Catalogue["palette"] = {
  title: "命令面板",
  placeholder: "前往页面或对话",
  placeholderWithCommands: "搜索，或输入 / 查看命令",
  actions: "操作",
  commands: "命令",
  agentTab: "智能体",
  theme: (name) => `主题：${name}`,
  nothing: "没有匹配项。",
  notLoaded: "无法加载命令面板。请检查网络后刷新 Floe。",
  keys: { move: "移动", choose: "选择", close: "关闭" },
};
