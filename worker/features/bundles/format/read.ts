// Reads an unpacked bundle. Nothing is used that the manifest does not vouch for.
import type { z } from "zod";
import { type ArchiveEntry, quoted, wrapperOf } from "../../../protocol/archive/entries.ts";
import type { Version } from "../../../protocol/checkpoints.ts";
import type { Skipped } from "../../../protocol/client/imports.ts";
import { isRecord } from "../../../protocol/config-path.ts";
import { digestOf } from "../../../protocol/digest.ts";
import { BUNDLE_NAME } from "../../../protocol/export-formats.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { inGroups } from "../../../protocol/in-groups.ts";
import { decodeText } from "../../../state/text.ts";
import {
  type FoundSession,
  type FoundWorkspace,
  type Haul,
  placeIn,
  type Source,
} from "../import/haul.ts";
import { parseRecords } from "../import/records.ts";
import type { BundledVersion } from "./bundle.ts";
import {
  BUNDLE_FORMAT,
  BUNDLE_VERSION,
  checkpointsSchema,
  MANIFEST,
  type Manifest,
  manifestSchema,
  memberPaths,
} from "./manifest.ts";
import { refuseNewer } from "./newer.ts";

const BLOBS = memberPaths.blob("");

export async function readBundle(source: Source): Promise<Haul | undefined> {
  const { name, entries } = source;
  const folder = wrapperOf(entries);
  const manifest = entries.find((entry) => isManifest(entry, folder));
  if (manifest) return new BundleReader(source, folder).read(parseJson(manifest.bytes));

  // Its traces must not be taken for loose ones, which nothing would check.
  const has = (start: string): boolean =>
    entries.some(({ path }) => path.startsWith(folder + start));
  if ((has(MANIFEST) && has("traces/")) || BUNDLE_NAME.test(name)) {
    throw damaged(name, `Its ${MANIFEST} is missing or cannot be read`);
  }
  return undefined;
}

export function isManifest({ path, bytes }: ArchiveEntry, folder: string): boolean {
  const json = path === folder + MANIFEST && parseJson(bytes);
  return isRecord(json) && json.format === BUNDLE_FORMAT;
}

class BundleReader {
  #members = new Map<string, ArchiveEntry>();
  /** The members of each session's or agent's folder. */
  #folders = new Map<string, ArchiveEntry[]>();
  #blobs = new Map<string, Uint8Array>();
  #skipped: Skipped[][] = [];

  constructor(
    private readonly source: Source,
    private readonly folder: string,
  ) {}

  async read(json: unknown): Promise<Haul> {
    refuseNewer("This bundle", isRecord(json) && json.version, BUNDLE_VERSION);
    const manifest = this.#parse(manifestSchema, json, MANIFEST);
    await this.#verify(manifest);
    const agents = manifest.agents.map(({ project_id: projectId, agent_id: agentId }) => ({
      projectId,
      agentId,
      state: this.#take(memberPaths.agent({ projectId, agentId })),
    }));
    const sessions = manifest.sessions.map((listed) => this.#session(listed));
    return { sessions, agents, skipped: this.#skipped.flat() };
  }

  async #verify({ members, sessions, agents }: Manifest): Promise<void> {
    const files = this.source.entries.filter(({ kind }) => kind === "file");
    const unlisted = new Map(files.map((entry) => [entry.path, entry]));
    unlisted.delete(this.folder + MANIFEST);
    // What a manifest could name many times would cost that many times its size.
    const names = [
      ...members.map(({ path }) => `member ${path}`),
      ...sessions.flatMap(({ id, segments }) => [
        `session ${id}`,
        ...segments.map((one) => `segment ${one}`),
      ]),
      ...agents.map((agent) => `agent ${agent.project_id}/${agent.agent_id}`),
    ];
    if (new Set(names).size < names.length)
      throw this.#damaged("Its manifest lists something twice");

    await inGroups(members, async ({ path, sha256 }) => {
      const entry = unlisted.get(this.folder + path);
      if (!entry) throw this.#damaged(`${quoted(path)} is missing`);
      unlisted.delete(entry.path);
      this.#file({ ...entry, path });
      const isMisnamed = path.startsWith(BLOBS) && path !== memberPaths.blob(sha256);
      if (isMisnamed || (await digestOf(entry.bytes)) !== sha256) {
        throw this.#damaged(`${quoted(path)} is not as it was exported`);
      }
    });
    const reason = "The bundle's manifest does not list it.";
    this.#skipped.push(
      [...unlisted.keys()].map((path) => ({ where: placeIn(this.source, path), reason })),
    );
  }

  #file(member: ArchiveEntry): void {
    const { path, bytes } = member;
    this.#members.set(path, member);
    if (path.startsWith(BLOBS)) this.#blobs.set(path.slice(BLOBS.length), bytes);
    const folder = /^(?:attachments|agents\/[^/]+)\/[^/]+\//.exec(path)?.[0];
    if (folder === undefined) return;
    const siblings = this.#folders.get(folder) ?? [];
    siblings.push({ ...member, path: path.slice(folder.length) });
    this.#folders.set(folder, siblings);
  }

  #take(folder: string): ArchiveEntry[] {
    return this.#folders.get(folder) ?? [];
  }

  #session({ id, segments, project_id, agent_id }: Manifest["sessions"][number]): FoundSession {
    const records = segments.flatMap((path) => {
      const member = this.#members.get(path);
      if (!member) throw this.#damaged(`${quoted(path)} is missing`);
      const parsed = parseRecords(member.bytes, placeIn(this.source, this.folder + path));
      this.#skipped.push(parsed.skipped);
      const [first] = parsed.records;
      if (first?.type === "session_meta" && first.payload.session_id === id) return parsed.records;
      throw this.#damaged(`${quoted(path)} does not begin with the session_meta of ${id}`);
    });
    return {
      records,
      agent: { projectId: project_id, agentId: agent_id },
      scratchpad: this.#take(memberPaths.attachments(id)),
      workspace: this.#workspace(memberPaths.checkpoints(id)),
      isShared: true,
    };
  }

  #workspace(path: string): FoundWorkspace | undefined {
    const member = this.#members.get(path);
    if (!member) return undefined;
    const listed = this.#parse(checkpointsSchema, parseJson(member.bytes), path);
    if (listed.some(({ checkpoint }, at) => checkpoint <= (listed[at - 1]?.checkpoint ?? -1))) {
      throw this.#damaged(`The checkpoints of ${quoted(path)} are out of order`);
    }
    const checkpoints = listed.map(({ checkpoint, changes }) => ({
      number: checkpoint,
      changes: changes.map((change) => ({ path: change.path, after: this.#version(change.now) })),
    }));
    return { checkpoints, blobs: this.#blobs };
  }

  #version(now: BundledVersion | undefined): Version | undefined {
    if (now?.kind !== "file") return now;
    const content = this.#blobs.get(now.hash);
    if (!content) throw this.#damaged(`${quoted(memberPaths.blob(now.hash))} is missing`);
    return { ...now, size: content.length };
  }

  #parse<Value>(schema: z.ZodType<Value>, json: unknown, path: string): Value {
    const parsed = schema.safeParse(json);
    if (parsed.success) return parsed.data;
    const key = parsed.error.issues[0]?.path.join(".");
    throw this.#damaged(`${quoted(path)} ${key ? `has no valid ${key}` : "cannot be read"}`);
  }

  #damaged(reason: string): FloeError {
    return damaged(this.source.name, reason);
  }
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(decodeText(bytes));
  } catch {
    return undefined;
  }
}

function damaged(name: string, reason: string): FloeError {
  const message = `${name || "The bundle"} is damaged or was edited. ${reason}. Ask for it again.`;
  return new FloeError("bundle_damaged", message);
}
