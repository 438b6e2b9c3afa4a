import type { Catalogue } from "../en/index.ts";

export const processes: Catalogue["processes"] = {
  tab: "进程",
  running: (count) => `${count} 个运行中`,
  show: (count) => `显示后台进程：${count} 个运行中`,
  inBackground: "后台运行",
  stop: "停止",
  stopLabel: (command) => `停止 ${command}`,
  output: (command) => `${command} 的输出`,
  states: {
    running: "运行中",
    completed: "已结束",
    failed: "失败",
    stopped: "已停止",
    lost: "已丢失",
  },
  lost: "它在 Floe 关闭或刷新时结束了。可以让智能体重新启动它。",
  emptyTitle: "没有运行中的进程",
  empty: "智能体留在后台的服务器等长时间运行的命令会显示在这里。",
};
