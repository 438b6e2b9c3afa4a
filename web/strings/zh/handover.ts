import type { Catalogue } from "../en/index.ts";

export const handover: Catalogue["handover"] = {
  continue: "在运行器上继续",
  command: "在运行器上继续此对话，关闭所有标签页也不中断",
  text: (runner) => `对话将移至 ${runner}，关闭所有标签页后仍会继续。你可以随时查看、回复或收回。`,
  confirm: "转交",
  runner: "运行器",
  mode: "运行器上的审批模式",
  noRunner: "这需要运行器。请在电脑上运行 floe pair，然后打开它输出的链接。",
  noFittingRunner:
    "没有其他可接手的运行器。运行器须与此设备配对，并授予 shell 权限。位于某个运行器文件夹中的对话只能转交给该运行器。",
  away: (runner) => `暂时无法连接 ${runner}。请确认那里正在运行 floe pair。`,
  stillMoving: "此设备已是最新。两台设备都同步后，转移即告完成。",
  notes: {
    step: "智能体会先完成当前这一步。",
    question: "尚未答复的审批会在那里重新询问。",
    sameFolder: "仍使用同一个文件夹。",
    newFolder: "文件会放入运行器的一个文件夹。",
    leftOut: "超过 16 MiB 的文件、链接、.git 和被 git 忽略的内容不会转移。",
    unconfined: "此后命令将以你的身份在真正的 shell 中运行。",
    confined: "此后命令将在真正的 shell 中运行，仅限于该文件夹和共享的文件夹。",
    jobs: "后台命令会被停止，并告知智能体。",
    holds: "运行器会保存所有同步内容的可读副本：对话、对话的文件和智能体。",
    newSpace: (relay) => `这会开启端到端加密的同步，经由中继 ${relay}。`,
    loopback: (host) => `模型地址 ${host} 此后将指向那台电脑。`,
  },
  choices: {
    key: "发送模型的密钥",
    keyHint: "只发送给此运行器并由它保存。否则它需要有自己的密钥。",
    vault: "发送智能体的机密",
    hook: "在那里运行此钩子",
    mcp: (name) => `在那里连接 MCP 服务器 ${name}`,
    schedules: (name) => `在那里允许定时任务 ${name}`,
    file: (path) => `在那里允许 ${path}`,
    introduce: (name) => `也允许 ${name} 使用此运行器`,
  },
  schedule: {
    text: (schedule, runner) =>
      `“${schedule}”此后将在 ${runner} 上运行，关闭所有标签页也不中断。每次运行在编辑文件或运行命令前都会先询问。`,
    bindTitle: "同时转移其文件？",
    bindText: (workspace) =>
      `文件随对话一起转移。因此今后每次运行都会在 ${workspace} 中的同一个新对话里继续，接下来请转交该对话。`,
    bind: "继续",
  },
  equip: {
    title: "运行器上的密钥和批准",
    text: (runner) => `密钥和批准不会随同步传递。请选择要为此智能体向 ${runner} 发送哪些。`,
    confirm: "发送",
    done: "已发送，从运行器的下一个任务起生效。",
  },
  introduce: {
    unknown: "与此设备同步，但不能使用此运行器",
    confirm: "允许",
    title: (device, runner) => `允许 ${device} 使用 ${runner}？`,
    text(rights) {
      if (rights.includes("shell")) return "它将和此设备一样，可以在那里批准和运行命令。";
      return rights.includes("chat")
        ? "它将可以在那里查看、对话和拒绝，并读取共享的文件夹。"
        : "它将可以在那里查看，并读取共享的文件夹。";
    },
  },
  pending: {
    title: (name) => `正在移至 ${name}`,
    text: "当前这一步完成后即会转移。在此之前，请保持运行它的 Floe 处于打开状态。",
    cancel: "取消转移",
    failed: (name) => `未能移至 ${name}`,
    dismiss: "关闭",
  },
  takeBack: {
    fromRunner: "收回",
    fromBrowser: "在此继续",
    title: (name) => `从 ${name} 移到这里？`,
    text: "对话及其文件将移至此设备，此后只在这里打开 Floe 时运行。",
  },
};
