import type { Catalogue } from "../en/index.ts";

export const engine: Catalogue["engine"] = {
  version: "另一个标签页正在运行不同版本的 Floe。请关闭或刷新其他标签页。",
  loadFailed: "无法下载 Floe 的引擎。请检查网络后刷新。",
};
