import { FAILURES_ZH } from "../../../worker/protocol/failures-zh.ts";
import type { Catalogue } from "../en/index.ts";

export const failures: Catalogue["failures"] = {
  instead: {
    ...FAILURES_ZH.instead,
    storage_full: "浏览器分给 Floe 的存储空间已满。",
    storage_newer: "这些数据由更新版本的 Floe 保存。",
    not_owner: "另一个标签页已接管 Floe 的存储。",
  },
  before: { ...FAILURES_ZH.before, storage_lost: "浏览器的数据库出错。" },
};
