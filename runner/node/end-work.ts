import type { Client } from "../../worker/protocol/client/index.ts";

/** Stops a session's task and its background jobs, and resolves once their ends are stored. */
export async function endWork(
  client: Client,
  sessionId: string,
  endStrays?: () => Promise<void>,
): Promise<void> {
  await client.submit("session.stop", { sessionId });
  // Asked only now, since the task may have started one as it was stopped.
  const stopped = await client.query("session.get", { sessionId });
  const jobs = (stopped.ok && stopped.value.jobs) || [];
  await Promise.all(
    jobs.map(({ id }) => client.submit("process.stop", { sessionId, processId: id })),
  );
  await endStrays?.();
  // This one waits for the writes.
  await client.submit("session.stop", { sessionId });
}
