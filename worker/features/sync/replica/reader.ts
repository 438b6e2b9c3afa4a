import type { z } from "zod";
import type { Heads, Mailbox } from "../../../../relay/link/mailbox.ts";
import { welcomeSchema } from "../../../protocol/client/sync.ts";
import type { Parcel } from "../log/batch.ts";
import type { Batch, Halt, Log } from "../log/log.ts";
import type { Group } from "../roster/group.ts";
import { canWrite } from "../roster/roster.ts";
import type { Inbox } from "./inbox.ts";
import type { Logs } from "./logs.ts";

/** The collection that statements travel in. Each log has all that its writer knew, ahead of data. */
export const ROSTER = "roster";

const LARGE_BYTES = 64 * 1024;
const statementsSchema = welcomeSchema.shape.statements.catch([]);

export interface Means {
  mailbox: Mailbox;
  logs: Logs;
  group: Group;
  inbox: Inbox;
}

/** Reads all logs as far as they can be read. One may unlock another, so it goes round again. */
export async function readLogs(means: Means, heads: Heads): Promise<void> {
  const { mailbox, logs, group, inbox } = means;
  const before = group.roster;

  /** One that has just left is heard to the end, even if word of its leaving came first. */
  function isHeard(writer: string): boolean {
    const { roster } = group;
    const hasJustLeft = before.live.has(writer) && roster.revokerOf(writer)?.signingKey === writer;
    return roster.live.has(writer) || hasJustLeft;
  }

  async function take(log: Log, batch: Batch): Promise<Halt | undefined> {
    const { parcels, writer, keyId, bytes } = batch;
    // So that a long first reading is not begun again when the tab is closed.
    if (bytes > LARGE_BYTES) await logs.save();
    const isRoster = keyId === group.standing.rosterKey.id;
    if (isRoster) await group.adopt(writer, statementsIn(parcels));
    const signer = group.roster.known.get(writer);
    if (!signer || !isHeard(writer)) return { kind: "stranger" };

    const counted: Parcel[] = [];
    for (const parcel of parcels) {
      const isData = !isRoster && parcel.collection !== ROSTER && canWrite(signer);
      const counts = isData ? await inbox.deliver(parcel, signer) : parcel.collection === ROSTER;
      // Its own count whatever becomes of them, or it would send them for ever.
      if (counts || writer === group.self.signingKey) counted.push(parcel);
    }
    log.holdings.addBatch(parcels, bytes, counted);
    return undefined;
  }

  let unread = heads.logs;
  for (let roster; roster !== group.roster && group.isMember;) {
    roster = group.roster;
    for (const { id, length } of unread) {
      const log = logs.at(id);
      await log.read(length, { mailbox, keyOf: group.keyOf, take: (batch) => take(log, batch) });
    }
    unread = unread.filter(({ id }) => logs.at(id).halt);
  }
  await inbox.settle(group.roster, (parcel, { signingKey }) => {
    if (signingKey === group.self.signingKey) return;
    for (const log of logs.all) if (log.writer === signingKey) log.holdings.forget(parcel);
  });
}

function statementsIn(parcels: Parcel[]): z.infer<typeof statementsSchema> {
  const said = parcels.filter(({ collection }) => collection === ROSTER);
  return statementsSchema.parse(said.map(({ item }) => item.data));
}
