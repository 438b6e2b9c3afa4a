import type { Files, Runtime } from "../ports.ts";
import { homedElsewhere } from "../protocol/home.ts";
import type { SessionSummary } from "../protocol/summary.ts";
import { createMemoryFiles } from "../state/memory-files.ts";
import { MOUNTED_GROUND } from "../state/mounts.ts";

function refuse(): never {
  throw homedElsewhere();
}

/** For a session whose home is another device: it runs nothing, and changes nothing. */
export function openCopyRuntime(_root: Files, summary: SessionSummary): Runtime {
  const reject = (): Promise<never> => Promise.reject(homedElsewhere());
  return {
    id: summary.runtime,
    about: { platform: "", osVersion: "", shell: "" },
    ground: MOUNTED_GROUND,
    files: {
      ...createMemoryFiles(),
      ...{ write: reject, makeDirectory: reject, remove: reject },
      ...{ move: reject, setAttributes: reject },
    },
    start: refuse,
    openTerminal: refuse,
  };
}
