import { byPrompt, delegate, startRig } from "./rig.ts";

const using = (input: number, reply: object) => ({ ...reply, usage: { input, output: 0 } });

/** A session that has spent 1k tokens itself, 50k in a subagent and 5k on a summary. */
export async function startSpentRig() {
  const rig = await startRig({
    title: using(0, { text: "Title" }),
    script: byPrompt({
      Go: [
        using(500, { calls: [delegate("Dig")] }),
        using(500, { text: "Done" }),
        using(5000, { text: "[summary]So far[/summary]" }),
      ],
      Dig: [using(50_000, { text: "Dug" })],
    }),
  });
  await rig.ask("Go");
  await rig.command("session.compact");
  await rig.idle();
  return rig;
}
