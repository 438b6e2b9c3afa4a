import type { FeatureHost } from "../../../../feature.ts";
import type { Files, Swap } from "../../../../ports.ts";
import { MAX_DOCUMENT_BYTES } from "../../../../protocol/client/conflicts.ts";
import { FloeError } from "../../../../protocol/failure.ts";
import { isSameBytes } from "../../../../state/file-tree.ts";
import { inTurn } from "../../../../state/in-turn.ts";
import type { AgentRef } from "../../../../state/layout.ts";
import { Keyring } from "../../../../state/mcp-keyring.ts";
import { type RunnableAt, runnablesIn } from "../../../../state/own-edit.ts";
import { inlineSecrets, shareableEntry } from "../../../../state/shareable.ts";
import { decodeText } from "../../../../state/text.ts";
import type { Body } from "../revision.ts";
import type { Place } from "./place.ts";

const EXECUTABLE = 0o111;

/** `owner` is set for a file in agent_state/, which may hold keys and things that run. */
export function filePlace(
  host: FeatureHost,
  path: string,
  owner?: AgentRef & { inner: string },
): Place {
  const { files } = host;
  const shareable = (bytes: Uint8Array): Uint8Array =>
    owner ? shareableEntry({ path: owner.inner, kind: "file", bytes }).bytes : bytes;

  async function runnables(bytes: Uint8Array | undefined): Promise<RunnableAt[]> {
    if (!owner || !bytes) return [];
    return runnablesIn(host, owner, { path: owner.inner, text: decodeText(bytes) });
  }

  /** What arrives has no keys written into it, so those that were here go to the keyring. */
  async function keepSecrets(bytes: Uint8Array | undefined): Promise<void> {
    if (!owner || !bytes) return;
    for (const [server, values] of inlineSecrets(owner.inner, bytes)) {
      await new Keyring(files, owner).update(server, (keys) => ({
        ...keys,
        values: { ...keys.values, ...values },
      }));
    }
  }

  async function replace(
    before: Uint8Array | undefined,
    was: number,
    next?: Body,
  ): Promise<boolean> {
    const [old, fresh] = [await runnables(before), await runnables(next?.bytes)];
    for (const { kind, trust, item } of fresh) {
      const wasThere = old.some((one) => one.kind === kind && one.item.content === item.content);
      if (!wasThere) await trust.holdUnlessJudged(item);
    }
    await keepSecrets(before);
    const mode = (was & ~EXECUTABLE) | (next?.executable ? (was & 0o444) >> 2 : 0);
    // In turn, or a form that has read the old file would write it back over the new one.
    return inTurn(files, () => swap(files, path, { before, after: next?.bytes, mode }));
  }

  return {
    shareable,
    async read() {
      const info = await files.stat(path);
      if (info?.kind !== "file") return { replace: (next) => replace(undefined, 0o644, next) };
      if (info.size > MAX_DOCUMENT_BYTES) {
        const limit = `${MAX_DOCUMENT_BYTES / 2 ** 20} MiB`;
        throw new FloeError("too_large", `It is larger than ${limit}, the most that syncs.`);
      }
      const bytes = await files.read(path);
      return {
        body: { bytes: shareable(bytes), executable: (info.mode & 0o100) !== 0 },
        replace: (next) => replace(bytes, info.mode, next),
      };
    },
  };
}

/** A disk has no such step, so there the comparison comes as late as it can. */
export async function swap(files: Files, path: string, change: Swap): Promise<boolean> {
  if (files.swap) return files.swap(path, change);
  const { before, after, mode } = change;
  const kind = (await files.stat(path))?.kind;
  if (kind === "directory" && (await files.list(path)).length > 0) return false;
  if (!isSameBytes(kind === "file" ? await files.read(path) : undefined, before)) return false;
  if (kind === "directory" || !after) await files.remove(path);
  if (after) await files.write(path, after, { mode });
  return true;
}
