import { expect, test } from "vitest";
import { Ledger } from "./ledger.ts";

test("a large ledger is opened a few files at a time", async () => {
  let [reads, open, most] = [0, 0, 0];
  await Ledger.open({
    stat: async () => ({}),
    list: async () => Array.from({ length: 300 }, (_, n) => ({ name: `${n}` })),
    read() {
      reads++;
      most = Math.max(most, ++open);
      return Promise.resolve(new Uint8Array()).finally(() => open--);
    },
  });
  expect(reads).toBe(300);
  expect(most).toBeLessThan(100);
});
