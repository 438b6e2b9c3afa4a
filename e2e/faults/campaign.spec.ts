import { writeFile } from "node:fs/promises";
import { expect } from "../support/chat.ts";
import { checkLane } from "./checks.ts";
import { FAULT_KINDS, type Plan, planRound } from "./plan.ts";
import { playRound } from "./round.ts";
import { openConversations, type Stage, test } from "./stage.ts";

// `npm run faults` sets these from its options.
const SEED = Number(process.env.FAULTS_SEED ?? 1);
const FIRST = Number(process.env.FAULTS_FROM ?? 1);
const ROUNDS = Number(process.env.FAULTS_ROUNDS ?? FAULT_KINDS.length);

const ROUNDS_A_CONVERSATION = 10;
const ROUND_LIMIT_MS = 180_000;

test("random faults lose no record, repeat no command and spoil no request", async ({
  stage,
  problems,
}) => {
  const began = Date.now();
  const tally = new Map<string, number>();
  const count = (what: string) => tally.set(what, (tally.get(what) ?? 0) + 1);

  console.log(`Seed ${SEED}, rounds ${FIRST} to ${FIRST + ROUNDS - 1}`);
  for (let done = 0; done < ROUNDS; done++) {
    const plan = planRound(SEED, FIRST + done);
    test.setTimeout(Date.now() - began + 2 * ROUND_LIMIT_MS);
    try {
      if (done === 0 || plan.round % ROUNDS_A_CONVERSATION === 0) {
        await openConversations(stage, Math.floor(plan.round / ROUNDS_A_CONVERSATION));
      }
      await withinLimit(playRound(stage, plan));
      for (const lane of stage.lanes) {
        const fates = await withinLimit(checkLane(stage, lane, plan));
        for (const fate of fates) count(`${lane.name} commands ${fate}`);
      }
      expect(problems, "the app throws nothing").toEqual([]);
    } catch (thrown) {
      await reportFailure(stage, plan);
      throw thrown;
    }
    for (const { kind } of plan.faults) count(kind);
    stage.model.requests.length = 0;
    if ((done + 1) % 25 === 0) console.log(`${done + 1} of ${ROUNDS} rounds`);
  }

  if (FIRST === 1) expect(stage.script.dropped, "a stream was dropped").toBeGreaterThan(0);
  const counts = [...tally].sort().map(([what, times]) => `${what} ${times}`);
  console.log(counts.join(", "));
  console.log(`${stage.witness.engines} engines started, ${stage.script.dropped} streams dropped`);
});

/** Playwright's own limit would end the test with no word of the round. */
function withinLimit<Value>(work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    AbortSignal.timeout(ROUND_LIMIT_MS).onabort = () => reject(new Error("The round hangs."));
    work.then(resolve, reject);
  });
}

async function reportFailure({ lanes, witness }: Stage, plan: Plan): Promise<void> {
  console.error(`Round ${plan.round} failed: ${JSON.stringify(plan)}`);
  console.error(`Repeat it: npm run faults -- --seed ${SEED} --from ${plan.round} --rounds 1`);
  for (const { name, sessionId = "" } of lanes) {
    const lines = (await witness.stored(sessionId)).map((record) => JSON.stringify(record));
    const path = test.info().outputPath(`${name}.jsonl`);
    await writeFile(path, lines.join("\n"));
    console.error(`The ${name} lane's trace: ${path}`);
  }
}
