import type { Catalogue } from "../en/index.ts";

export const conflicts: Catalogue["conflicts"] = {
  title: "冲突",
  count: (count) => `${count} 项待解决`,
  intro:
    "以下内容在两台设备上同时被修改。在你选择之前，每个版本都会保留；你的选择会同步到所有设备。",
  more: (count) => `解决这些之后，还有 ${count} 项。`,
  emptyTitle: "没有冲突",
  emptyText: "两台设备同时修改同一个文件时，两个版本都会留在这里等你处理。",
  toDevices: "设备",
  review: "解决冲突",
  settings: {
    name: "项目名称",
    search: "搜索服务",
    default_model: "默认模型",
    vision_model: "视觉模型",
    embedding_model: "嵌入模型",
  },
  model: (name) => `模型 ${name}`,
  unknownDevice: "其他设备",
  thisDevice: "此设备",
  executable: "可执行",
  inUse: "使用中",
  keep: "保留",
  keepFrom: (device) => `保留来自 ${device} 的版本`,
  download: (device) => `下载来自 ${device} 的版本`,
  keepBoth: (versions) => (versions > 2 ? "全部保留" : "两个都保留"),
  keepBothHint: "使用中的版本不变，其余的存入智能体的 conflicts 文件夹。",
  keepFolder: "只保留文件夹",
  displaced: "另一台设备创建了与此文件同名的文件夹，目前使用的是文件夹。",
  noDiff: "无法在此对比，请下载后查看。",
  merge: "合并…",
  mergesCleanly: "两边的改动互不重叠。",
  mergeTitle: (name) => `合并 ${name}`,
  mergeClean: "合并了两台设备改动的文件",
  mergeMarked: "改动重叠之处，两边的内容都在 <<<<<<< 和 >>>>>>> 之间",
  marksLeft: "请在标记的行之间做出取舍，并删除标记。",
  settled: (name, copies) =>
    copies.length > 0
      ? `已解决 ${name}。智能体的文件中新增了 ${copies.join("、")}。`
      : `已解决 ${name}。`,
  leftOut: "未同步",
  leftOutText: "以下内容不会在此设备和其他设备之间同步。",
  leftOutCount: (count) => `有 ${count} 个文件未同步。`,
  seeWhy: "查看原因",
  keys: {
    title: "密钥和保管库",
    text: "除非你主动发送，否则它们只留在输入时的设备上。只有你选择的设备能读取。停止发送后，会要求该设备删除。",
    sendTo: (device) => `发送给 ${device}`,
    received: (count, device) => `此设备有 ${count} 项来自 ${device}。`,
  },
};
