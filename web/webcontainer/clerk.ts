import type { ClerkAnswer, ClerkRequest } from "../../worker/protocol/container.ts";
import { FloeError } from "../../worker/protocol/failure.ts";
import { oneAtATime } from "../../worker/protocol/one-at-a-time.ts";
import type { Instance } from "./api.ts";
import { Line } from "./line.ts";
import { SCRIPTS_FOLDER } from "./scripts.ts";

const CARGO = `${SCRIPTS_FOLDER}/cargo`;

type Report =
  | { type: "answer"; value: unknown; hasCargo: boolean }
  | { type: "refusal"; code: string; message: string };

export interface Clerk {
  /** Fails with a POSIX code, or with `stopped` once the clerk is gone. */
  ask(request: ClerkRequest, cargo?: Uint8Array): Promise<ClerkAnswer>;
  close(): void;
}

/** The page's end of inside/clerk.js. */
export async function openClerk(instance: Instance): Promise<Clerk> {
  const line = await Line.open<ClerkRequest, Report>(instance, [
    `${SCRIPTS_FOLDER}/clerk.js`,
    CARGO,
  ]);
  const inOrder = oneAtATime();

  async function exchange(request: ClerkRequest, cargo?: Uint8Array): Promise<ClerkAnswer> {
    if (cargo) await instance.fs.writeFile(CARGO, cargo);
    await line.send(request);
    const report = await line.receive();
    if (report.type === "refusal") throw new FloeError(report.code, report.message);
    const { value, hasCargo } = report;
    return { value, cargo: hasCargo ? await instance.fs.readFile(CARGO) : undefined };
  }

  return {
    ask: (request, cargo) => inOrder(() => exchange(request, cargo)),
    close: () => line.close(),
  };
}
