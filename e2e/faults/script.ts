// The campaign's model. It reads its place from the request, so it answers a repeated one alike.
import type { Reply, SeenRequest } from "../model/server.ts";

/** How many commands each reply asks for. The reply after these ends the task. */
const CALLS = [2, 1];
export const LOG = "ran.log";

export const messageOf = (round: number) => `Begin round ${round}.`;
export const steeringOf = (round: number) => `Also mind round ${round}.`;
export const answerOf = (round: number) => `Round ${round} is done.`;

export function commandsOf(round: number): string[] {
  return CALLS.flatMap((_, step) => namesAt(round, step));
}

function namesAt(round: number, step: number): string[] {
  return Array.from({ length: CALLS[step] }, (_, index) => `r${round}-${step}-${index}`);
}

export class CampaignScript {
  /** How many streams it has broken off. */
  dropped = 0;
  /** A last reply waits for this, so that a steering message finds its task open. */
  beforeAnswer = async (): Promise<void> => {};
  commandSeconds = 0;
  #drops: Reply[] = [];

  dropNextStream(chance: number): void {
    this.#drops.push({
      cut: chance < 0.5 ? "close" : "reset",
      after: Math.floor(chance * 96) % 16,
    });
  }

  reply = async ({ messages }: SeenRequest): Promise<Reply> => {
    const start = messages.findLastIndex(({ text }) => text.includes("Begin round"));
    const round = Number(/Begin round (\d+)/.exec(messages[start].text)[1]);
    const step = messages.slice(start).filter(({ role }) => role === "assistant").length;
    if (step >= CALLS.length) await this.beforeAnswer();
    const drop = this.#drops.shift();
    if (drop) this.dropped++;
    const reply = { thinking: `Step ${step} of round ${round}.`, delayMs: 3, ...drop };
    if (step >= CALLS.length) return { ...reply, text: answerOf(round) };
    const calls = namesAt(round, step).map((name) => ({
      name: "exec_command",
      args: { cmd: `echo ${name} >> ${LOG}; sleep ${this.commandSeconds}; echo ended ${name}` },
    }));
    return { ...reply, text: "Running.", calls };
  };
}
