import type { Catalogue } from "../en/index.ts";

export const elsewhere: Catalogue["elsewhere"] = {
  label: "此对话的运行位置",
  thisDevice: "此设备",
  otherDevice: "其他设备",
  running: (name) => `正在 ${name} 上运行`,
  moving: (name) => `正在移至 ${name}…`,
  outOfReach: (name) => `无法连接 ${name}`,
  states: {
    online: (name) => `运行于 ${name}`,
    connecting: (name) => `正在连接 ${name}…`,
    away: (name) => `${name} 不在线`,
    refused: (name) => `${name} 不允许此设备访问`,
    gone: () => "它所在的设备已不再与此设备关联",
  },
  details: {
    away: {
      browser: "这是最后同步的内容。在那台设备上打开 Floe 后即可继续。",
      runner: "这是最后同步的内容。在那台电脑上运行 floe pair 后即可继续。",
    },
    noRelay: "此设备无法连接中继，显示的是最后同步的内容。",
    gone: "此副本只能查看，不能继续。",
    chat: "你可以对话和拒绝。命令和改动需由有完全访问权限的设备批准。",
    view: "此设备只能查看。",
  },
  objections: {
    viewOnly: "此设备只能查看。",
    noShell: "此操作需要完全访问权限，此设备没有该权限。",
    away: (name) => `${name} 不在线。`,
    gone: "这是副本，它所在的设备已不再与此设备关联。",
    here: "对话仍在移至此设备。",
  },
  draftKept: (objection) => `${objection}草稿已保留。`,
  onlyDeny: "此设备可以拒绝，但允许需要完全访问权限。",
  delivering: (name) => `正在等待 ${name} 接收你的答复…`,
  readOnlyFiles: (objection) => `只读。${objection}`,
  copiedFiles: (name) =>
    `这是最后同步的文件。被忽略的文件、链接、超过 16 MiB 的文件和真实文件夹仍留在 ${name} 上。`,
  deletedEverywhere: "你的其他设备也会删除它。",
  onlyAtHome: (name) => `只能在 ${name} 上打开。`,
  restraint: {
    text: (name) => `${name} 在此发送过消息且没有完全访问权限，因此命令和改动都会先询问。`,
    lift: "恢复正常审批",
  },
  fork: {
    offer: "分叉后继续",
    title: "分叉后继续？",
    text: (name) =>
      `将在此设备上新建对话，带有历史和你的草稿。原对话留在 ${name} 上，两者不会合并。`,
    confirm: "分叉",
    unfinished: "进行中的那一步不会带过来，它仍可能在原设备上完成。",
    files: "新对话会得到最后同步的文件的副本。",
    otherRuntime:
      "新对话会得到最后同步的文件的副本。原来的运行时在这里不可用，命令将在内置 shell 中运行。",
    sameFolder: "新对话仍在运行器的同一个文件夹中工作。",
    noFolder: "文件位于未与此设备配对的运行器上，因此新对话从空工作区开始。",
    noKey: (model) => `此设备上没有 ${model} 的密钥。如有需要，请在“模型”中添加。`,
    unusableModel: (model, problem) => `${model} 暂时无法在这里使用。${problem}`,
    otherModel: (model, usual) => `这里没有设置 ${model}，将改用 ${usual}。`,
    noModel: "此设备还没有模型。请先在“模型”中添加。",
  },
};
