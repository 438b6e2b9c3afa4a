import type { Catalogue } from "../en/index.ts";
import { grouped } from "./common.ts";

export const knowledge: Catalogue["knowledge"] = {
  tab: "知识库",
  command: "将 PDF、Markdown 或文本文件加入智能体的知识库",
  documents: "文档",
  about: "智能体在每个对话中都能检索这些文档，并注明文件和页码。",
  add: "添加文档",
  empty: {
    title: "还没有文档",
    text: "在此添加 PDF、Markdown 或文本文件，也可以拖到此页面，或在对话中输入 /embed。",
  },
  pages: (count) => `${grouped(count)} 页`,
  passages: (count) => `${grouped(count)} 段`,
  emptyPages: (count) => `${grouped(count)} 页没有文字`,
  remove: (name) => `移除 ${name}`,
  removeTitle: (name) => `移除 ${name}？`,
  removeText: "智能体将无法再检索到它。你自己的原文件不受影响。",
  removeLabel: "移除",
  stages: { reading: (name) => `正在读取 ${name}`, embedding: (name) => `正在为 ${name} 生成向量` },
  added: (name, what) => `已添加 ${name}：${what}。`,
  replaced: (name, what) => `已替换 ${name}：${what}。`,
  noVectors: (why) => `只能按关键词检索。${why}`,
  dialog: {
    title: "加入知识库",
    text: "支持 PDF、Markdown 和文本。加入后，智能体在每个对话中都能检索。",
    manage: "管理知识库",
  },
  search: {
    title: "试试检索",
    label: "检索文档",
    submit: "检索",
    results: "段落",
    none: "没有匹配的段落，请换个说法。",
    page: (page) => `第 ${page} 页`,
    line: (line) => `第 ${line} 行`,
  },
  embedding: {
    title: "嵌入模型",
    about:
      "关键词检索不需要模型。设置嵌入模型后还能按语义检索，段落文本会发送给该模型。项目中的所有智能体共用此设置。",
    provider: "提供商",
    model: "模型",
    use: "使用此模型",
    stop: "停止使用",
    onDevice: "在此设备上运行",
    lacking: (count) => `有 ${grouped(count)} 份文档只能按关键词检索。`,
    make: "生成向量",
  },
};
