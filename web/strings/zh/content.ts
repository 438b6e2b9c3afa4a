import type { Catalogue } from "../en/index.ts";

export const content: Catalogue["content"] = {
  copyCode: "复制代码",
  image: "图片",
  task: "任务",
  badFormula: (cause) => `无法排版此公式。${cause}`,
  diagram: {
    label: "图表",
    showSource: "显示源码",
    showPicture: "显示图表",
    failed: "无法绘制此图表",
    unknownKind: "第一行没有指明 Floe 能绘制的图表类型。",
    notLoaded: "此浏览器中还没有 Mermaid，且未能下载。",
    tooSlow: "Mermaid 绘制超时。",
  },
  chartKeys: "可用方向键读取各个数值。",
  diffOf: (path) => `${path} 的改动`,
  emptyDiff: "没有行被改动。",
  diffTruncated: "改动过长，后面的内容未显示。",
  moreLines: (count) => `再显示 ${count} 行`,
};
