import { expect, test, vi } from "vitest";
import { Connection } from "./connection.ts";

test("a deletion is kept until the runner has answered it, even with a refusal", async () => {
  const deleted = ["a", "b"].map((session) => ({ session, workspace: "/w" }));
  const connection = new Connection({ deleted }, () => {});
  const patience = new AbortController();
  vi.spyOn(connection, "call").mockImplementation(async (method, { session }) => {
    if (session === "b") patience.abort();
    if (method === "session.release") throw new Error(session === "b" ? "Cut off" : "Refused");
  });
  await connection.catchUp(patience.signal);
  expect(connection.record.deleted).toEqual([deleted[1]]);
});
