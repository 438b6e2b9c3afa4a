import type { FeatureHost, LiveSession } from "../../feature.ts";
import type { NamedWorkspace, WorkspaceList } from "../../protocol/client/workspaces.ts";
import { FloeError } from "../../protocol/failure.ts";
import { oneAtATime } from "../../protocol/one-at-a-time.ts";
import { parentOf } from "../../protocol/paths.ts";
import { DEFAULT_AGENT, DEFAULT_PROJECT } from "../../protocol/summary.ts";
import { temporaryWorkspace } from "../../state/layout.ts";
import {
  NAMED_WORKSPACES,
  readRegister,
  writeRegister,
  type Register,
} from "../../state/workspace-register.ts";

const AGENT = { projectId: DEFAULT_PROJECT, agentId: DEFAULT_AGENT };

/** The workspaces in the data root. One without a name goes with its last conversation. */
export class Catalogue {
  readonly #inTurn = oneAtATime();

  constructor(private readonly host: FeatureHost) {}

  async list(): Promise<WorkspaceList> {
    const register = await readRegister(this.host.files);
    const named = register.named.toSorted((a, b) => a.name.localeCompare(b.name));
    return { named, waiting: this.#waitingIn(register) };
  }

  /** Fails unless `folder` is a workspace in the data root. */
  async check(folder: string): Promise<void> {
    const { named, waiting } = await readRegister(this.host.files);
    if (folder === waiting || named.some((one) => one.folder === folder)) return;
    if (this.#users(folder).some(isInDataRoot)) return;
    throw new FloeError("no_workspace", "There is no such workspace. It may have been deleted.");
  }

  async gone(folders: string[]): Promise<string[]> {
    const found = await Promise.all(folders.map((folder) => this.host.files.stat(folder)));
    return folders.filter((_, at) => !found[at]);
  }

  create(name: string): Promise<NamedWorkspace> {
    const folder = `${NAMED_WORKSPACES}/${crypto.randomUUID().slice(-8)}`;
    return this.#change(async (register) => {
      setName(register, folder, name);
      await this.host.files.makeDirectory(folder);
      return { folder, name };
    });
  }

  prepare(): Promise<string> {
    return this.#change(async (register) => {
      register.waiting =
        this.#waitingIn(register) ?? temporaryWorkspace(AGENT, crypto.randomUUID());
      await this.host.files.makeDirectory(register.waiting);
      return register.waiting;
    });
  }

  /** What was brought before a conversation's first message, with a slash after each folder. */
  async broughtFor({ journal: { summary } }: LiveSession): Promise<string[]> {
    const { files } = this.host;
    if ((await readRegister(files)).waiting !== summary.workspace) return [];
    const entries = await files.list(summary.workspace);
    return entries.map(({ name, kind }) => (kind === "directory" ? `${name}/` : name));
  }

  name(folder: string, name: string): Promise<void> {
    return this.#change(async (register) => {
      await this.check(folder);
      setName(register, folder, name);
    });
  }

  remove(folder: string): Promise<void> {
    return this.#change(async (register) => {
      await this.check(folder);
      if (this.#users(folder).some(({ journal }) => journal.summary.task)) {
        throw new FloeError("busy", "An agent is working in this workspace. Stop it first.");
      }
      await this.host.files.remove(folder);
      forget(register, folder);
    });
  }

  /** Called as a session is deleted. It needs no more room, so it also works on a full disk. */
  release(session: LiveSession): Promise<void> {
    const folder = session.journal.summary.workspace;
    return this.#inTurn(async () => {
      const isShared = this.#users(folder).some(({ closing }) => !closing.aborted);
      if (isShared || !isInDataRoot(session)) return;
      const register = await readRegister(this.host.files);
      if (register.named.some((one) => one.folder === folder)) return;
      await this.host.files.remove(folder);
      if (register.waiting !== folder) return;
      await writeRegister(this.host.files, { ...register, waiting: undefined });
    });
  }

  #users(folder: string): LiveSession[] {
    return this.host.sessions.all.filter(({ journal }) => journal.summary.workspace === folder);
  }

  #waitingIn({ waiting }: Register): string | undefined {
    return waiting !== undefined && this.#users(waiting).length === 0 ? waiting : undefined;
  }

  #change<Value>(edit: (register: Register) => Promise<Value>): Promise<Value> {
    return this.#inTurn(async () => {
      const register = await readRegister(this.host.files);
      const value = await edit(register);
      await writeRegister(this.host.files, register);
      this.host.announce({ type: "workspaces_changed" });
      return value;
    });
  }
}

/** Any other workspace is a person's own folder, which Floe never removes. */
function isInDataRoot({ journal: { summary } }: LiveSession): boolean {
  // It may lie with another agent: files are brought before one is chosen, and chats are handed over.
  const [, projectId = "", , agentId = ""] = summary.workspace.split("/");
  const temporary = parentOf(temporaryWorkspace({ projectId, agentId }, summary.id));
  return [NAMED_WORKSPACES, temporary].includes(parentOf(summary.workspace));
}

function forget(register: Register, folder: string): void {
  register.named = register.named.filter((one) => one.folder !== folder);
  if (register.waiting === folder) delete register.waiting;
}

function setName(register: Register, folder: string, name: string): void {
  forget(register, folder);
  const plain = (text: string): string => text.normalize().toLowerCase();
  if (register.named.some((one) => plain(one.name) === plain(name))) {
    throw new FloeError("name_taken", `There is already a workspace named “${name}”.`);
  }
  register.named.push({ folder, name });
}
