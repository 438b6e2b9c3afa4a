import type { Catalogue } from "../en/index.ts";

export const conversations: Catalogue["conversations"] = {
  title: "对话",
  none: "你的对话会显示在这里。",
  untitled: "未命名",
  search: "搜索",
  searchLabel: "搜索对话",
  resultCount: (count) => `${count} 个结果`,
  noMatch: (text) => `没有包含“${text}”的标题或消息。`,
  groups: { pinned: "置顶", today: "今天", yesterday: "昨天", week: "过去 7 天", older: "更早" },
  archived: "已归档",
  archivedCount: (count) => `已归档（${count}）`,
  showMore: "显示更多",
  marks: { running: "运行中", needsApproval: "待批准", failed: "失败" },
  actions: (title) => `“${title}”的操作`,
  rename: "重命名",
  titleLabel: "对话标题",
  pin: "置顶",
  unpin: "取消置顶",
  archive: "归档",
  unarchive: "取消归档",
  wasArchived: "对话已归档。",
  delete: "删除",
  confirmDelete: {
    title: "删除此对话？",
    text: (title) => `“${title}”及其临时工作区中的文件将被永久删除。`,
  },
};
