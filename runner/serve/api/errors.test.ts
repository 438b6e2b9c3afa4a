import { expect, test } from "vitest";
import { FloeError } from "../../../worker/protocol/failure.ts";
import { refusalOf } from "./errors.ts";

test("refusing a confined session is no fault of the server's, as an unknown failure is", () => {
  const statusOf = (code: string) => refusalOf(new FloeError(code, "No.")).status;
  expect([statusOf("confined"), statusOf("unheard_of")]).toEqual([409, 500]);
});
