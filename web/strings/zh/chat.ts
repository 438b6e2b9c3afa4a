import type { Catalogue } from "../en/index.ts";

export const chat: Catalogue["chat"] = {
  start: {
    title: "今天做点什么？",
    text: "智能体会编写文件、运行命令，都在此浏览器的私有工作区中。",
    ideasLabel: "试试这些",
    ideas: {
      script: {
        label: "编写并测试脚本",
        prompt: "写一个 shell 脚本，输出文本文件中最常见的十个单词。自己编一份样例来测试。",
      },
      data: {
        label: "分析数据",
        prompt:
          "生成一个包含 40 条示例订单的 CSV 文件，用 shell 工具算出各地区的收入，并用表格展示结果。",
      },
      plan: {
        label: "起草项目计划",
        prompt: "我想做一个项目。先问我三个问题，然后把一页纸的计划写到 plan.md。",
      },
    },
  },
  composer: {
    label: "消息",
    placeholderNew: "描述任务，或提出问题",
    placeholderReply: "回复，/ 使用命令，@ 引用文件",
    placeholderBusy: "调整方向，或排队一条后续消息",
    send: "发送",
    stop: "停止",
    notSent: (cause) => `未发送。${cause}`,
    notKept: "浏览器无法保存这份草稿，刷新后会丢失。",
  },
  model: { label: "模型", none: "没有模型", manage: "管理模型…", connect: "连接模型" },
  thinking: {
    label: "思考",
    levels: { none: "关闭", low: "低", medium: "中", high: "高", xhigh: "很高", max: "最高" },
    hints: { none: "最快，最省钱", max: "最慢，适合最难的问题" },
  },
  approvalMode: {
    label: "审批模式",
    modes: {
      "allow-all": { name: "自动运行", text: "所有工具直接运行，不再询问。" },
      "read-only": { name: "修改前询问", text: "可自由读取。编辑文件或运行命令前先询问。" },
      "always-ask": { name: "总是询问", text: "每次使用工具都先询问，读取文件也不例外。" },
      "deny-all": { name: "禁用工具", text: "拒绝所有工具，智能体只能对话。" },
    },
  },
  tour: {
    name: "脚本演示",
    title: "这是按脚本进行的演示。",
    text: "回复并非由模型生成，但工具和文件都是真实的。",
  },
  usage: {
    label: "用量",
    tokens: (count) => `${count} token`,
    breakdown: (input, cached, output) => `输入 ${input}，缓存输入 ${cached}，输出 ${output}`,
    speed: (count) => `${count} token/秒`,
    context: (percent) => `上下文 ${percent}`,
    contextDetail: (used, window) => `${used} / ${window} token`,
  },
  missing: { title: "找不到此对话", text: "它已被删除，或保存在其他浏览器中。" },
  status: (state) => `智能体：${state}`,
  unreadable: "无法读取此对话",
};
