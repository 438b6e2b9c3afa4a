import { describe } from "../../../relay/link/error.ts";
import { Mailbox, type MailboxOptions } from "../../../relay/link/mailbox.ts";
import { FloeError } from "../../protocol/failure.ts";
import { Log } from "./log/log.ts";

/** Fails unless the relay is there and takes this space. It asks for its pass only on a write. */
export async function probe(options: Omit<MailboxOptions, "signal">): Promise<void> {
  const done = new AbortController();
  const mailbox = new Mailbox({ ...options, signal: done.signal });
  try {
    if ((await mailbox.heads()).logs.length > 0) return;
    const { id } = new Log();
    await mailbox.append(id, 0, [Uint8Array.of(0)]);
    await mailbox.drop(id);
  } catch (thrown) {
    const { code, message } = describe(thrown);
    throw new FloeError(code, message);
  } finally {
    done.abort();
  }
}
