import type { Catalogue } from "../en/index.ts";

export const memory: Catalogue["memory"] = {
  title: "记忆",
  intro: "智能体跨对话保留的笔记。它总能看到索引，需要时再读取笔记。",
  enabled: "将记忆加入智能体的提示词",
  user: "关于你",
  workspace: (name) => `工作区：${name}`,
  empty: "还没有内容。让智能体记住一件事，或自己添加笔记。",
  add: "添加笔记",
  note: "要让智能体记住什么？",
  editIndex: "编辑索引",
  indexCut: "索引过长。智能体只会得到前 200 行或前 25,000 个字符。",
  unindexed: "不在索引中",
  unindexedHint: "智能体不知道有这条笔记。打开并保存即可加入索引。",
  remove: "删除",
  removeOne: (name) => `删除 ${name}`,
  removeTitle: (name) => `删除“${name}”？`,
  removeText: "笔记及其索引条目将被删除。进行中的对话可能仍记得它。",
  clear: "全部删除",
  clearText: "其中的全部笔记和索引将被删除。如果以后可能用到，请先导出。",
  unread: "未显示",
  export: "导出",
  import: "导入",
  imported: ({ added, unchanged, renamed }) =>
    [
      `已导入 ${added} 条笔记。`,
      unchanged > 0 && `另有 ${unchanged} 条已存在。`,
      renamed.length > 0 && `与同名笔记并存：${renamed.join("、")}。`,
    ]
      .filter(Boolean)
      .join(""),
  notImported: "未导入",
  command: "显示智能体的记忆，或添加一条笔记",
  noted: "已存入智能体的记忆。",
  save: "保存",
};
