import type { Catalogue } from "../en/index.ts";

export const welcome: Catalogue["welcome"] = {
  title: "只需浏览器的 AI 智能体",
  lead: "Floe 在此标签页的沙箱中读写、编辑文件并运行命令。无需账号，你的密钥、对话和文件都保存在此设备上。",
  connect: "连接模型",
  hosted: "使用 API 密钥",
  local: "在本机运行",
  other: "其他…",
  submit: "连接",
  saveAnyway: "仍然保存",
  moreOptions: "更改模型或地址",
  needsKey: "服务器需要密钥",
  firstListed: "服务器列出的第一个模型",
  tour: {
    title: "手边没有密钥？",
    label: "脚本演示",
    text: "看一个简短的任务。文字是预先写好的，工具是真实运行的。",
    start: "观看演示",
  },
};
