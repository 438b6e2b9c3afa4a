import type { Catalogue } from "../en/index.ts";

export const onDevice: Catalogue["onDevice"] = {
  name: "设备端模型",
  offer: "此浏览器",
  titles: { chat: "在此设备上运行模型", embedding: "在此设备上运行嵌入模型" },
  about: {
    chat: "模型只需下载一次，之后在此浏览器中运行，无需密钥和网络。小模型比云端模型更慢，也更容易出错。",
    embedding: "模型只需下载一次，之后在此浏览器中运行，你的文档不会离开浏览器。",
  },
  models: "可在此设备上运行的模型",
  notes: {
    qwen3Small: "速度最快，适合简单任务",
    qwen3: "其中能力最强",
    qwen25: "不经思考，直接回答",
    embeddingGemma: "支持多种语言",
  },
  stored: "已存入此浏览器",
  use: "使用",
  download: "下载",
  address: "其他 GGUF 模型",
  addressHint: "输入网址，或选择本机上的文件。",
  chooseFile: "选择文件",
  storing: (name) => `正在保存 ${name}`,
  trying: (name) => `正在启动 ${name}`,
  ready: "设备端模型已就绪。",
  remove: (name) => `删除 ${name}`,
  fileStays: "其文件仍留在此浏览器中，可到“设备端模型”删除。",
  removeLabel: "删除",
  removeText: "这会释放它占用的空间。重新添加之前，使用它的对话需要换用其他模型。",
  problems: {
    address: "这不是网址。格式应类似 https://example.com/model.gguf。",
    unreachable: (host) => `无法连接 ${host}，或它不允许网页读取此文件。请自行下载后选择文件。`,
    status: (host, status) =>
      `${host} 返回了 HTTP ${status}。请检查网址。如需登录，请自行下载后选择文件。`,
    notGguf: (name) => `${name} 不是 GGUF 文件。`,
    split: (name) => `${name} 是分片模型的一部分。请使用单文件模型。`,
    room: (name, size) => `${name} 需要 ${size}，超出了此浏览器的可用空间。`,
    full: (name) => `此浏览器的存储空间不足，无法保存 ${name}。`,
    cut: (name) => `${name} 的传输中断了。请重试。`,
  },
};

export const signIn: Catalogue["signIn"] = {
  begin: "使用 OpenRouter 登录",
  hint: "它会为你生成密钥。",
  done: (model) => `已登录，${model} 已就绪。`,
  notBegun: "此次登录不是在此标签页发起的，或已被使用过。",
  declined: "OpenRouter 未授权，因此没有保存任何内容。",
  unreachable: "无法连接 OpenRouter，登录未完成。",
  refused: (status) => `OpenRouter 未接受此次登录（HTTP ${status}），可能已过期。`,
};
