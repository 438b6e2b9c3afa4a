import type { Catalogue } from "../en/index.ts";

export const python: Catalogue["python"] = {
  title: "Python",
  description: "Python 在此浏览器中运行，首次有命令用到时才会下载。",
  notStored: (size) => `此设备上还没有 Python，需要 ${size}。`,
  store: "下载以供离线使用",
  progress: (done, size) => `正在下载 Python：${done} / ${size}`,
  stored: "Python 已在此设备上，可离线使用。",
  notKept: "未能保存 Python。请释放一些存储空间后重试。",
  removeCopy: "移除",
  packages: "软件包",
  noPackages: "还没有软件包。可以让智能体安装，例如 pandas，之后离线也能用。",
  removePackage: (name) => `移除 ${name}`,
  sources: {
    title: "软件包来源",
    pyodide: {
      label: "Pyodide 软件包",
      hint: "提供 numpy、pandas、matplotlib 等。留空则使用默认来源。",
    },
    index: { label: "软件包索引", hint: "提供其余所有软件包，须允许跨域请求。" },
    invalid: "请输入 http 或 https 地址，不要带密码或查询参数。",
  },
  approval: {
    title: "下载 Python 软件包？",
    text: (hosts) => `将连同依赖一起从 ${hosts.join(" 或 ")} 下载，所有对话均可使用。`,
    install: "下载",
    decline: "拒绝",
  },
};
