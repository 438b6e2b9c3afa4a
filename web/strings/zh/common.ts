import type { Catalogue } from "../en/index.ts";

const LOCALE = "zh-CN";

export const grouped = (count: number): string => count.toLocaleString(LOCALE);

export const common: Catalogue["common"] = {
  appName: "Floe",
  locale: LOCALE,
  cancel: "取消",
  copy: "复制",
  copied: "已复制",
  copyFailed: "浏览器不允许复制。请选中文本后手动复制。",
  dismiss: "关闭",
  loading: "加载中",
  reload: "刷新",
  tryAgain: "重试",
  undo: "撤销",
  units: {
    milliseconds: (count) => `${count} 毫秒`,
    seconds: (count) => `${count} 秒`,
    minutes: (count) => `${count} 分`,
    hours: (count) => `${count} 小时`,
  },
};
