import { join } from "node:path";
import { dialFromNode } from "../../../relay/server/dial.ts";
import { HEADLESS_FEATURES, startEngine } from "../../../worker/index.ts";
import type { AppEvent, Client } from "../../../worker/protocol/client/index.ts";
import { FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { createConfinedRoot } from "../../node/confinement/root.ts";
import { ensureDataRoot } from "../../node/data-root.ts";
import { clockUntil } from "../../node/resident/engine.ts";
import { fetchModel } from "../../node/model-request.ts";
import { shrinkOnNode } from "../../node/shrink-image.ts";
import { SharedTraceStore } from "../../node/traces/shared.ts";
import { createVariables, keyVariablesIn } from "../../node/variables.ts";
import { sendWeb } from "../../node/web-request.ts";
import type { Machine } from "../methods/index.ts";
import { Charter } from "./charter.ts";
import { closable } from "./closable-files.ts";
import { newsOf, type WorkNews } from "./news.ts";
import { ownRunner } from "./own-runner.ts";

export interface Lodging {
  machine: Machine;
  /** The runner's own, by which its devices know it in a space too. */
  secretKey: Uint8Array;
  report: WorkNews;
}

interface Holdings {
  root: string;
  closing: AbortController;
  store: SharedTraceStore;
  files: ReturnType<typeof closable>;
}

/** The engine that a runner keeps for one space, on a root that holds nothing else. */
export class Resident {
  readonly #sessions = new Map<string, SessionSummary>();
  /** The revoked devices whose work has been stopped. */
  readonly #evicted = new Set<string>();

  private constructor(
    readonly client: Client,
    readonly charter: Charter,
    private readonly lodging: Lodging,
    private readonly own: Holdings,
  ) {}

  static async start(folder: string, lodging: Lodging): Promise<Resident> {
    const { machine, secretKey } = lodging;
    const { devices } = machine;
    const root = join(folder, "root");
    await ensureDataRoot(root);
    const charter = await Charter.load(join(folder, "charter.json"));
    await hideKeys(root, machine);
    const [closing, store] = [new AbortController(), new SharedTraceStore(root)];
    const files = closable(createConfinedRoot(root));
    // With no `rootPath`, nothing on this disk counts as the person's own edit: sync writes it.
    const client = await startEngine({
      store,
      files,
      openRuntime() {
        throw new FloeError("no_runtime", "Only the runner's own shell works here.");
      },
      link: {
        dial: dialFromNode,
        deviceKey: () => Promise.resolve(secretKey.slice()),
        rightsOf: (key) => devices.rightsOfKey(key),
        onRightsChange: (listener) => devices.onRightsChange(listener),
        closing: closing.signal,
        runner: ownRunner(machine, root, charter),
      },
      ...{ fetch, fetchModel, sendWeb, shrinkImage: shrinkOnNode },
      clock: clockUntil(closing.signal),
      variables: createVariables([machine.home.root]),
      featureList: HEADLESS_FEATURES,
    });
    const resident = new Resident(client, charter, lodging, { root, closing, store, files });
    client.subscribe({ name: "app" }, (event) => resident.#hear(event));
    client.subscribe({ name: "sync" }, ({ space }) => {
      if (space?.state === "removed") void resident.#stop([...resident.#sessions.keys()]);
    });
    await resident.evictRevoked();
    return resident;
  }

  /** Stops what revoked devices handed over, and withdraws what they approved. */
  async evictRevoked(): Promise<void> {
    const { devices, jobs } = this.lodging.machine;
    for (const device of this.charter.devices) {
      if (!devices.isRevoked(device)) this.#evicted.delete(device);
      else if (!this.#evicted.has(device)) {
        this.#evicted.add(device);
        await this.#stop(this.charter.sessionsOf(device));
        await jobs.end((job) => job.device === device, "The device was revoked.");
        const approvals = this.charter.approvalsOf(device);
        unwrap(await this.client.submit("handover.withdraw", { approvals }));
        await this.charter.dropApprovals(device);
      }
    }
  }

  hideKeys(): Promise<void> {
    return hideKeys(this.own.root, this.lodging.machine);
  }

  /** The store goes first, so that open tasks stay open for the next start. */
  async close(): Promise<void> {
    this.own.closing.abort();
    this.own.store.close();
    void this.#stop([...this.#sessions.keys()]);
    await this.own.files.close();
  }

  async #stop(ids: string[]): Promise<void> {
    const working = ids.filter((id) => {
      const { task, elsewhere } = this.#sessions.get(id) ?? {};
      return task && !elsewhere;
    });
    await Promise.all(
      working.map((sessionId) => this.client.submit("session.stop", { sessionId })),
    );
  }

  #hear(event: AppEvent): void {
    if (this.own.closing.signal.aborted) return;
    if (event.type === "snapshot") {
      for (const session of event.sessions) {
        this.#sessions.set(session.id, session);
        this.#report({ ...session, task: undefined }, session);
      }
    } else if (event.type === "session") {
      this.#report(this.#sessions.get(event.session.id), event.session);
      this.#sessions.set(event.session.id, event.session);
    } else if (event.type === "session_deleted") {
      this.#sessions.delete(event.sessionId);
      this.charter.dropSession(event.sessionId).catch(() => {});
    } else if (event.type === "models_changed") void this.hideKeys();
  }

  #report(before: SessionSummary | undefined, now: SessionSummary): void {
    for (const event of newsOf(before, now)) this.lodging.report(now, event);
  }
}

/** The variables that the space's models take their keys from reach no command. */
async function hideKeys(root: string, { hiddenVariables }: Machine): Promise<void> {
  for (const name of await keyVariablesIn(createConfinedRoot(root))) hiddenVariables.add(name);
}
