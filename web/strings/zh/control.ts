import type { Catalogue } from "../en/index.ts";

export const control: Catalogue["control"] = {
  goal: {
    label: "目标",
    budget: "已用预算",
    progress: (round, used, budget) =>
      `第 ${round} 轮 · ${budget ? `${used} / ${budget}` : used} token`,
    states: {
      working: "工作中",
      wrappingUp: "收尾中",
      paused: "已暂停",
      complete: "已完成",
      blocked: "受阻",
      budget_limited: "预算已用完",
      aborted: "已停止",
    },
    end: "结束目标",
  },
  subagents: {
    tab: "子智能体",
    show: (count) => `显示 ${count} 个工作中的子智能体`,
    asks: (name) => `子智能体“${name}”`,
    stop: (name) => `结束“${name}”`,
    states: {
      asking: "待批准",
      working: "工作中",
      done: "已完成",
      failed: "失败",
      unfinished: "未完成",
    },
    emptyTitle: "没有子智能体",
    empty: "让智能体拆分任务，就能在这里看到各部分的进展。",
  },
  caps: {
    title: "费用上限",
    description: "以美元计。达到上限后，任务会在下一次请求前暂停。没有价格的模型不计入。",
    labels: { task_usd: "单个任务", day_usd: "每天" },
    none: "不限",
    today: (cost) => `今天已花费 ${cost}`,
    invalid: "请输入大于零的金额，或留空。",
    saved: "上限已保存",
  },
};
