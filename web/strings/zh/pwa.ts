import type { Catalogue } from "../en/index.ts";

export const pwa: Catalogue["pwa"] = {
  update: {
    title: "新版本已就绪",
    text: "更新会刷新所有 Floe 标签页。",
    now: "更新",
    later: "稍后",
  },
  storage: {
    title: "存储",
    description: "对话、文件和密钥只保存在此浏览器中。",
    used: (used, quota) => `已用 ${used}，共 ${quota}`,
    persistent: "数据已受保护：即使磁盘空间不足，浏览器也会保留。",
    evictable: "磁盘空间不足时，浏览器可能会清除这些数据。",
    refused: "浏览器拒绝了请求。安装 Floe 或将其加入书签后，通常就会同意。",
    protect: "保护我的数据",
  },
  install: {
    title: "安装",
    description: "让 Floe 拥有独立的窗口和图标。",
    action: "安装 Floe",
    installed: "Floe 已安装在此设备上。",
    fromMenu: "请在浏览器菜单中选择“安装”“添加到程序坞”或“添加到主屏幕”。",
    offline: {
      saving: "正在保存 Floe 以供离线使用…",
      ready: "在此设备上，Floe 没有网络也能启动。",
      failed: "未能保存 Floe 以供离线使用。请检查网络后刷新。",
      unsupported: "此窗口不支持离线使用 Floe。",
    },
  },
  cannotRun: {
    insecure: {
      title: "Floe 需要安全的地址",
      cause: (origin) =>
        `${origin} 使用明文 HTTP，浏览器会因此禁用 Floe 所依赖的锁、加密和离线存储。`,
      fix: "请通过 HTTPS 打开，或在提供服务的电脑上通过 http://localhost 打开。",
    },
    storageBlocked: {
      title: "此浏览器阻止了 Floe 的存储",
      fix: (origin) =>
        `Floe 把你的工作保存在此设备上。请允许 ${origin} 使用 Cookie 和网站数据，然后刷新。`,
    },
    oldBrowser: {
      title: "此浏览器无法运行 Floe",
      cause: (missing) => `它缺少 ${missing.join("、")}。`,
      fix: "请更新浏览器，或用新版 Chrome、Edge、Firefox 或 Safari 打开此页面。",
    },
  },
};
