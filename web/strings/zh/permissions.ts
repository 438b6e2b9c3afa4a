import type { Catalogue } from "../en/index.ts";

export const permissions: Catalogue["permissions"] = {
  always: "以后不再询问：",
  or: "，或",
  comma: "、",
  verbs: { command: "运行", write: "写入", read: "读取", tool: "使用", host: "访问" },
  outside: (path) => `在工作区之外：${path}`,
  title: "始终允许",
  description: "这些调用无需批准。* 匹配任意文本；复合命令的每个部分都需要有对应的规则。",
  kinds: { command: "命令", write: "写入", read: "读取", tool: "工具", host: "主机" },
  examples: {
    command: "npm test *",
    write: "/workspace/*",
    read: "/etc/*",
    tool: "kill_command",
    host: "*.wikipedia.org",
  },
  everywhere: "所有位置",
  kind: "规则类型",
  pattern: "匹配模式",
  newPattern: "新的匹配模式",
  add: "添加规则",
  remove: (pattern) => `移除 ${pattern}`,
};
