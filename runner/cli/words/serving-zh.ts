import type { servingEn } from "./serving-en.ts";

export const servingZh: typeof servingEn = {
  web: {
    running: (url) => `Floe 正在 ${url}/ 运行（按 Ctrl+C 停止）`,
    reached: (url) => `其他设备可通过 ${url}/ 访问`,
  },
  relay: { running: (url) => `中继正在 ${url} 运行（按 Ctrl+C 停止）` },
  pair: {
    running: (url) => `Floe 正在 ${url}/ 运行`,
    sharing: (folders) => `正在共享 ${folders}`,
    unconfined:
      "文件访问仅限于其中，但命令以你的身份运行，权限与你相同。--confine 可将命令也限制在其中。",
    confined: "文件访问和命令都仅限于其中。命令仍可使用网络。",
    noSchedules: (cause) => `定时任务不会在这里触发：${cause}`,
    stranded: (cause) => `转交过来的工作无法继续：${cause}`,
    relayLost: (cause, relay) => `${cause}将不断重试 ${relay}，直到连上。`,
    relayFound: "已重新连上中继。",
    openLink: "要配对设备，请在该设备上打开此链接。链接只能用一次，有效期五分钟。",
    noQrCode: `手机或其他电脑需要通过 HTTPS 访问应用和中继，因此没有二维码。
如需二维码，请将 HTTPS 隧道指向 floe web --public-url URL，再重新运行此命令，
或用 --relay 和 --app 指定已部署的地址。`,
    keys: "按 Enter 生成新链接。按 Ctrl+C 停止运行器及其命令。",
    asks: (name, code) => `“${name}”请求配对，配对码为 ${code}。`,
    choices: `只有它显示相同的配对码时才配对。
  y  配对，并给予全部权限：它能以你的身份运行命令
  c  它能读取共享的文件，并通过本机访问模型
  v  它只能读取共享的文件
  n  不配对`,
    question: "配对吗？[y/c/v/N] ",
    nobodyToAsk: (name) => `“${name}”请求配对，但这里无人可以回答。请使用 --yes。`,
    gone: "设备已离开。",
    paired: (name, code, rights) => `已配对“${name}”（配对码 ${code}）：${rights}。`,
    declined: (name) => `未与“${name}”配对。`,
    attendance: {
      connected: (name) => `“${name}”已连接。`,
      disconnected: (name) => `“${name}”已断开。`,
      introduced: (name, rights) => `“${name}”经已配对的设备引入：${rights}。`,
      revoked: (name) => `“${name}”已被吊销。`,
    },
    untitled: "一个对话",
    work: {
      arrived: (title) => `“${title}”已转交给此运行器。`,
      began: (title) => `“${title}”正在工作。`,
      waits: (title) => `“${title}”正在等待你的某台设备批准。`,
      ended: (title, outcome) => `“${title}”的任务已结束：${outcome}。`,
      left: (title) => `“${title}”已被收回。`,
    },
  },
};
