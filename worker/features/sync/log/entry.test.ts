import { expect, test } from "vitest";
import { concat, randomBytes } from "../../../../relay/link/bytes.ts";
import { encodeText } from "../../../state/text.ts";
import { hashOf, SIGNATURE_BYTES, signerOf } from "../crypto.ts";
import { syncKeyOf } from "../roster/keyring.ts";
import { openEntry, sealEntry, START, SYNC_VERSION } from "./entry.ts";

const [key, signer] = [await syncKeyOf(randomBytes(32)), await signerOf(randomBytes(32))];
const piece = { bytes: Uint8Array.of(1, 2, 3), isFirst: true, isLast: true };
const seal = (tip = START) => sealEntry({ log: "log", tip, key, signer }, piece);
const open = (entry: Uint8Array, tip = START, log = "log") =>
  openEntry({ log, tip, keyOf: () => key }, entry);

test("a change to any byte of an entry is found", async () => {
  const { entry, tip } = await seal();
  expect(await open(entry)).toMatchObject({ piece, tip, writer: signer.publicKey });
  for (const [at, byte] of entry.entries()) {
    expect(await open(entry.with(at, byte ^ 2))).toEqual({ kind: "damaged", how: "altered" });
  }
});

test("an entry is good only in its own log, after the entry that it followed", async () => {
  const [first, rival] = [await seal(), await seal()];
  const second = await seal(first.tip);
  expect(await open(first.entry, START, "other")).toMatchObject({ how: "altered" });
  expect(await open(first.entry, first.tip)).toMatchObject({ how: "replayed" });
  expect(await open(second.entry, rival.tip)).toMatchObject({ how: "forked" });
});

test("a signed entry of a later version is newer, and not damaged", async () => {
  const body = (await seal()).entry.slice(0, -SIGNATURE_BYTES).with(0, SYNC_VERSION + 1);
  const signature = await signer.sign(await hashOf(encodeText("log"), body));
  expect(await open(concat([body, signature]))).toEqual({ kind: "newer" });
});
