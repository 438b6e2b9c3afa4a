import type { Catalogue } from "../en/index.ts";

export const web: Catalogue["web"] = {
  title: "网络访问",
  description:
    "智能体可以读取网页，设置搜索服务后还能搜索。浏览器无权读取的网站由已配对的运行器获取。",
  ask: "智能体首次访问某个主机前先询问",
  isPrivate: "位于内网",
  service: "搜索服务",
  providers: { none: "无", searxng: "SearXNG", tavily: "Tavily" },
  address: "地址",
  addressHint: "其 settings.yml 的 search.formats 中须包含 json。",
  key: "API 密钥",
  keyHint: "保存在此浏览器中，智能体无法读取。",
  keyKept: "已保存",
  save: "保存并测试",
  works: (count) => `已保存。测试搜索找到 ${count} 个结果。`,
  fails: (problem) => `已保存，但测试搜索失败。${problem}`,
};
