import { concat } from "../../relay/link/bytes.ts";
import type { Files } from "../ports.ts";
import { FloeError } from "../protocol/failure.ts";
import { oneAtATime } from "../protocol/one-at-a-time.ts";
import {
  MAX_SANDBOX_FILE_BYTES,
  type ProcessCall,
  type ProgramCall,
  type SandboxCall,
} from "../protocol/runtime.ts";

export type FileCall = Exclude<SandboxCall, ProcessCall | ProgramCall>;

/** Answers the file calls of all the commands of one runtime. */
export function serveFiles(files: Files): (call: FileCall) => Promise<unknown> {
  // An append reads and then writes, so two at once would lose one.
  const inTurn = oneAtATime();

  async function append(path: string, bytes: Uint8Array): Promise<void> {
    const info = await files.stat(path);
    if (info?.kind === "file" && bytes.length === 0) return;
    checkSize(path, (info?.size ?? 0) + bytes.length);
    const start = info ? await files.read(path) : new Uint8Array();
    await files.write(path, concat([start, bytes]));
  }

  return async (call) => {
    switch (call.type) {
      case "stat":
      case "list":
      case "makeDirectory":
      case "remove":
        return files[call.type](call.path);
      case "read":
        checkSize(call.path, (await files.stat(call.path))?.size ?? 0);
        return files.read(call.path);
      case "write":
        checkSize(call.path, call.bytes.length);
        return files.write(call.path, call.bytes, { mode: call.mode });
      case "append":
        return inTurn(() => append(call.path, call.bytes));
      case "move":
        return files.move(call.from, call.to);
      case "setAttributes":
        return files.setAttributes(call.path, { mode: call.mode, modifiedAt: call.modifiedAt });
    }
  };
}

function checkSize(path: string, size: number): void {
  if (size <= MAX_SANDBOX_FILE_BYTES) return;
  throw new FloeError("too_large", `${path}: The shell handles files of up to 128 MiB.`);
}
