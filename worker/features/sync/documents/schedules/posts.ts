// Decides whether a schedule fires on this device, and moves it to another.
import type { Duty, FeatureHost, Post } from "../../../../feature.ts";
import { ID } from "../../../../protocol/agent-ref.ts";
import type { ScheduleDevice } from "../../../../protocol/client/schedules.ts";
import type { Member } from "../../../../protocol/client/sync.ts";
import { digestOf } from "../../../../protocol/digest.ts";
import { FloeError } from "../../../../protocol/failure.ts";
import { encodeText } from "../../../../state/text.ts";
import { trustIn } from "../../../../state/trust-watch.ts";
import type { Space, Sync } from "../../part.ts";
import { Register } from "./register.ts";
import { nextTitle, type Title, type Word } from "./title.ts";

interface Surroundings {
  sync: Sync;
  host: FeatureHost;
  space: Space;
  onWord(): void;
  onNews(): Promise<void>;
}

export class Posts {
  private constructor(
    private readonly around: Surroundings,
    readonly register: Register,
  ) {}

  static async open(around: Surroundings): Promise<Posts> {
    const { files } = around.host;
    return new Posts(around, await Register.open({ ...around, files, self: around.space.self }));
  }

  /** Nothing fires during this call, so `duty.handled` is final if the title is given away. */
  async postOf(duty: Duty): Promise<Post | undefined> {
    const { register } = this;
    const { self } = this.around.space;
    if (this.#mayHold(self.id) && !register.isInformed) return { firesHere: false, handled: 0 };
    const digest = (await digestOf(encodeText(duty.content))).slice(0, 32);
    if (this.#mayHold(self.id)) await this.#speak(duty, duty.isApproved ? digest : undefined);

    const title = register.titleOf(duty.key);
    if (!title) return undefined;
    const isHere = this.around.host.sessions.find(duty.sessionId ?? "")?.isHere ?? true;
    const view = this.#viewOf(title, this.#heirOf(duty, title), title.approved === digest);
    return { firesHere: view.isSelf && isHere, handled: title.handled, view };
  }

  async move(schedule: string, to: string, force: boolean): Promise<void> {
    const { host, space } = this.around;
    if (!this.#mayHold(space.self.id) || !this.#mayHold(to)) {
      throw new FloeError("forbidden", "Schedules move only between devices that may use a shell.");
    }
    const title = this.register.titleOf(schedule);
    if (!title)
      throw new FloeError("unapproved", "No device runs this schedule. Approve it first.");
    const serial = (this.register.wishFor(title)?.serial ?? 0) + 1;
    await this.#say(
      force && title.holder !== space.self.id
        ? // What the last holder fired is not known, so no slot that has passed fires now.
          nextTitle(title, to, host.clock.now(), true)
        : { kind: "wish", format: 1, schedule, epoch: title.epoch, serial, to },
    );
  }

  /** A device that leaves keeps the files, and must not start to fire what the others do. */
  async standDown(): Promise<void> {
    const { host, space } = this.around;
    for (const { schedule, holder } of this.register.titles) {
      const [projectId = "", ...rest] = schedule.split("/");
      const isThere = holder !== space.self.id && ID.test(projectId);
      if (isThere) await trustIn(host, projectId, "schedules").forget(rest.join("/"));
    }
  }

  /** The first device to approve a schedule takes its title. A holder answers what is asked of it. */
  async #speak(duty: Duty, approved: string | undefined): Promise<void> {
    const { key: schedule, handled } = duty;
    const holder = this.around.space.self.id;
    if (approved && !this.register.titleOf(schedule)) {
      const first = { epoch: 0, holder, isForced: false, serial: 0, handled, approved };
      await this.#say({ kind: "title", format: 1, schedule, ...first });
    }
    const title = this.register.titleOf(schedule);
    if (title?.holder !== holder) return;
    const heir = this.#heirOf(duty, title);
    if (heir && this.#mayHold(heir)) await this.#say(nextTitle(title, heir, handled));
    else if (title.approved !== approved)
      await this.#say({ ...title, serial: title.serial + 1, approved });
  }

  /** A schedule that continues a conversation belongs where that lives. */
  #heirOf({ sessionId = "" }: Duty, title: Title): string | undefined {
    const { home } = this.around.host.sessions.find(sessionId)?.journal.summary ?? {};
    const heir = home?.device ?? this.register.wishFor(title)?.to;
    return heir === title.holder ? undefined : heir;
  }

  #viewOf({ holder }: Title, heir: string | undefined, isApproved: boolean): ScheduleDevice {
    const { sync, space } = this.around;
    const named = (id: string): { id: string; name: string } => ({
      id,
      name: sync.nameOf(id) ?? id,
    });
    const member = this.#member(holder);
    return {
      ...named(holder),
      kind: member?.kind,
      isSelf: holder === space.self.id,
      isGone: !member,
      isApproved,
      movingTo: heir === undefined ? undefined : named(heir),
      canMove: this.#mayHold(space.self.id),
    };
  }

  #member(id: string): Member | undefined {
    return this.around.space.members.find((member) => member.id === id);
  }

  #mayHold(id: string): boolean {
    return this.#member(id)?.rights.includes("shell") ?? false;
  }

  async #say(word: Word): Promise<void> {
    await this.register.note(word);
    this.around.onWord();
  }
}
