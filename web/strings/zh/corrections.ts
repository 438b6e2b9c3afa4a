import type { Catalogue } from "../en/index.ts";

export const corrections: Catalogue["corrections"] = {
  actions: { edit: "编辑消息", retry: "重试", undo: "撤销这一轮", fork: "从这里分叉" },
  titles: { edit: "编辑消息", retry: "重试这一轮？", undo: "撤销这一轮对话？" },
  confirm: { edit: "保存并发送", retry: "重试", undo: "撤销" },
  effects: {
    edit: "智能体将回答新消息，原来的回复会被丢弃。",
    retry: "智能体将重新回答，原来的回复会被丢弃。",
    undo: "这条消息及其回复会被丢弃。",
  },
  later: (count) => `之后的 ${count} 轮对话也会被丢弃。`,
  editedText: "修改后的内容",
  rewindToo: "同时回退文件",
  filesStay: (cause) => `文件将保持不变。${cause}`,
  forked: "已分叉，并复制了当时的文件。",
  forkedInPlace: "已分叉。两个对话共用同一个文件夹，文件保持现状。",
};
