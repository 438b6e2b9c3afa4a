import type { Catalogue } from "../en/index.ts";

export const runtimes: Catalogue["runtimes"] = {
  label: "运行时",
  kinds: {
    webcontainer: {
      name: "WebContainer",
      text: "Node、npm 和开发服务器。在第三方（StackBlitz）的容器中运行，可以联网。",
      caution: "第三方提供，可以联网",
    },
    offline: {
      name: "离线沙箱",
      text: "Bash、Python、git 和不带 npm 的精简版 Node。命令无法联网。",
    },
  },
  off: "已在设置中关闭。",
  starting: "正在启动…",
  unavailable: (name) => `${name} 不可用`,
  fallback: "已改用内置的精简版 Node。",
  reloadToRetry: "刷新 Floe 即可重试。",
  settings: {
    title: "WebContainer",
    description:
      "在此浏览器中运行 Node、npm 和开发服务器。这是 StackBlitz 的服务，首次有命令需要时才加载。它会得到工作区的副本，并且可以联网。",
    enable: "使用 WebContainer",
    whenOff: "新对话将使用离线沙箱，不会连接 StackBlitz。",
    licence: "在生产环境中商用需要 StackBlitz 的许可。",
    terms: "阅读条款",
    test: "测试此运行时",
    results: "测试结果",
    passed: "所有检查均已通过。",
    failed: "有一项检查未通过",
    marks: { passed: "通过", failed: "失败", running: "运行中", waiting: "未运行" },
    checks: {
      start: "能够启动，且带有 npm",
      pipes: "管道和退出码",
      files: "文件的传入和传回",
      input: "实时输出和键盘输入",
      interrupt: "Ctrl-C",
      packages: "安装并运行软件包",
    },
  },
  preview: {
    tab: "预览",
    server: "服务器",
    port: (port) => `端口 ${port}`,
    show: (port) => `预览端口 ${port}`,
    path: "路径",
    reload: "刷新预览",
    frame: (port) => `端口 ${port} 的预览`,
    empty: {
      title: "没有运行中的服务器",
      text: "让智能体启动一个，或在终端中运行 npm run dev，页面就会在这里打开。",
    },
    onRunner: {
      title: "服务器在运行器上运行",
      text: "请在那台电脑的浏览器中打开服务器的地址。要查看 HTML 文件，请在“文件”中打开。",
    },
    needsContainer: {
      title: "服务器需要 WebContainer",
      text: "此对话无法运行服务器。要查看 HTML 文件，请在“文件”中打开。",
    },
  },
};
