import { expect, test } from "vitest";
import { withoutHomes } from "./without-homes.ts";

test("only a conversation that came with its workspace loses its home", () => {
  const home = { device: "laptop", epoch: 1 };
  const session = (workspace: string) => ({
    summary: { workspace, runtime: "offline", home, length: 0 },
    records: [],
  });
  const data = { entries: [{ path: "/here" }], sessions: [session("/here"), session("/there")] };
  const [own, copy] = withoutHomes(data, 0).sessions;
  expect(own.summary).toMatchObject({ home: undefined, length: own.records.length });
  expect(copy).toEqual(session("/there"));
});
