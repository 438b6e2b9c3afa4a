import type { Catalogue } from "../en/index.ts";

export const shell: Catalogue["shell"] = {
  openSidebar: "打开侧边栏",
  closeSidebar: "关闭侧边栏",
  sidebar: "侧边栏",
  pages: "页面",
  morePages: "更多",
  skipToContent: "跳到正文",
  newChat: "新对话",
  startChat: "开始对话",
  models: "模型",
  settings: "设置",
  notFound: { title: "页面不存在", text: "地址可能有误，或属于其他版本的 Floe。" },
  crashed: { title: "无法显示此页面", advice: "你的对话和文件都还在。刷新通常就能解决。" },
  engineFailed: { title: "Floe 无法启动", advice: "已保存的数据不受影响。请刷新重试。" },
  notSaved: {
    title: "未保存",
    text: "最新的内容只在内存中。保存或导出之前，请不要关闭此标签页。",
    export: "导出",
    redacted: "已导出，Floe 能找到的机密均已去除。",
    unredacted: "已导出，但未能去除机密。分享前请先通读文件。",
  },
};
