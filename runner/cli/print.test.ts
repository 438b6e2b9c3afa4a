import { expect, test, vi } from "vitest";
import { printTable } from "./print.ts";

test("a table's columns line up after wide characters", () => {
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  printTable(["NAME", "RIGHTS"], [["我的手机", "chat"]]);
  expect(write.mock.calls.flat()).toEqual(["NAME      RIGHTS\n", "我的手机  chat\n"]);
});
