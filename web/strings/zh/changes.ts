import type { Catalogue } from "../en/index.ts";
import { grouped } from "./common.ts";

const files = (count: number): string => `${grouped(count)} 个文件`;

export const changes: Catalogue["changes"] = {
  tab: "改动",
  files,
  empty: { title: "还没有改动", text: "智能体对文件的改动会按轮次显示在这里，并且可以回退。" },
  unreadable: "无法读取改动",
  noCheckpoints: "上一轮无法回退",
  continued: "继续执行",
  rewound: "文件已回退",
  undone: "已撤销",
  undoneHint: "这一轮已不在对话中。",
  showEarlier: "显示更早的轮次",
  showMore: (count) => `再显示 ${files(count)}`,
  unlisted: (count) => `另有 ${files(count)}未列出。`,
  made: { added: "新增", removed: "删除", modified: "修改" },
  planned: { added: "找回", removed: "删除", modified: "还原" },
  spared: "保留",
  diff: {
    binary: "这不是文本文件。",
    too_large: "文件过大，无法对比。",
    same_text: "只有换行符或编码不同。",
    folder: "空文件夹。",
    mode: (from, to) => `权限从 ${from} 变为 ${to}。`,
    sizes: (from, to) => `大小从 ${from} 变为 ${to}。`,
  },
  rewind: {
    button: "回退",
    hint: "将文件恢复到这一轮之前",
    title: "回退文件？",
    text: (prompt) => `文件将恢复到“${prompt}”之前。对话保持不变，此操作可以撤销。`,
    undoTitle: "撤销回退？",
    undoText: "文件将恢复到回退之前。",
    confirm: "回退文件",
    own: "将会改动",
    nothing: "此对话在那之后没有改动任何文件。",
    others: "你或其他对话的改动",
    othersHint: "未勾选的改动会保留。",
    include: (path) => `同时回退 ${path}`,
    includeAll: "这些也全部回退",
    unkept: (paths) => `以下文件被忽略或过大，保持原样：${paths}`,
    done: (count) => `已回退 ${files(count)}。`,
    skipped: (paths) => `以下文件在预览后又被修改，或路径被占用，未回退：${paths}`,
  },
};
