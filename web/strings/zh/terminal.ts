import type { Catalogue } from "../en/index.ts";

export const terminal: Catalogue["terminal"] = {
  tab: "终端",
  input: "终端输入。按 Shift+Tab 离开。",
  note: "智能体与你共用这些文件，但看不到此终端。",
  interrupt: "Ctrl-C",
  interruptHint: "中断正在运行的命令",
  restart: "重启 shell",
  ended: "shell 已退出。",
  startAgain: "重新启动",
};
