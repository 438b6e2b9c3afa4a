// A process that attaches lends the engine its environment, as if the engine were its own.
import { AsyncLocalStorage } from "node:async_hooks";
import { z } from "zod";
import type { Variables } from "../../../worker/index.ts";
import type { Client } from "../../../worker/protocol/client/index.ts";
import type { EngineCalls } from "../../../worker/protocol/client/lasting.ts";
import { attempt, FloeError } from "../../../worker/protocol/failure.ts";
import { oneAtATime } from "../../../worker/protocol/one-at-a-time.ts";
import { createVariables } from "../variables.ts";

const introduction = z.object({ cwd: z.string(), env: z.record(z.string(), z.string()) });
const attendance = z.object({ sessionId: z.string(), owns: z.boolean().default(false) });

/** The commands that only a caller on this machine has. */
export interface CallerCommands {
  /** Keys are looked for in this environment, and in this folder's `.env`, first. */
  "caller.introduce": z.input<typeof introduction>;
  /**
   * Locks a session, in place of the one before, and runs its commands in the caller's environment.
   * With `owns`, it must be idle, and its task and jobs end when the caller leaves.
   */
  "caller.attend": z.input<typeof attendance>;
  "caller.leave": object;
}

export interface Visit {
  client: Client;
  end(): Promise<void>;
}

/** Opens a session for a caller, and gives its real folder and the way to let go of it. */
export type Attend = (
  sessionId: string,
  owns: boolean,
) => Promise<{ workspace: string; leave(): Promise<void> }>;

interface Caller extends Partial<z.output<typeof introduction>> {
  session?: z.output<typeof attendance> & Partial<Awaited<ReturnType<Attend>>>;
}

export class Callers {
  #all = new Set<Caller>();
  /** Whoever began the work that is running, since a model is opened without a session. */
  #current = new AsyncLocalStorage<Caller>();

  /** The variables of the caller who began the work, while it is there, and then `own`. */
  variablesBefore(own: Variables): Variables {
    const lent = (): Variables | undefined => {
      const { cwd, env, session } = this.#current.getStore() ?? {};
      const folders = [cwd, session?.workspace].filter((folder) => folder !== undefined);
      return env && createVariables(folders, env, false);
    };
    return {
      get places() {
        return [...new Set([...(lent()?.places ?? []), ...own.places])];
      },
      async get(name) {
        const value = await lent()?.get(name);
        return value?.trim() ? value : own.get(name);
      },
    };
  }

  of(sessionId: string): Caller | undefined {
    return [...this.#all].find(({ session }) => session?.sessionId === sessionId);
  }

  visit(client: Client, attend: Attend): Visit {
    const caller: Caller = {};
    const calls = client as Pick<EngineCalls, "submit" | "query">;
    const inTurn = oneAtATime();
    const inOrder = (work: () => unknown): Promise<unknown> => inTurn(() => attempt(work));

    async function leave(): Promise<void> {
      await caller.session?.leave?.();
      caller.session = undefined;
    }
    const own: Record<keyof CallerCommands, (input: unknown) => unknown> = {
      "caller.introduce": (input) => void Object.assign(caller, parse(introduction, input)),
      "caller.leave": leave,
      "caller.attend": async (input) => {
        const asked = parse(attendance, input);
        const attended = await attend(asked.sessionId, asked.owns);
        const rival = this.of(asked.sessionId);
        if (rival && rival !== caller) {
          await attended.leave();
          throw inUse(asked.sessionId);
        }
        await leave();
        caller.session = { ...asked, ...attended };
      },
    };
    const submit = (name: string, input: unknown, id: string): Promise<unknown> =>
      Object.hasOwn(own, name)
        ? inOrder(() => own[name as keyof CallerCommands](input))
        : this.#current.run(caller, () => calls.submit(name, input, id));
    const query = (name: string, input: unknown): Promise<unknown> =>
      this.#current.run(caller, () => calls.query(name, input));

    this.#all.add(caller);
    return {
      client: { ...client, submit, query } as Client,
      end: async () => {
        await inOrder(leave);
        caller.env = undefined;
        this.#all.delete(caller);
      },
    };
  }
}

export function inUse(sessionId: string): FloeError {
  return new FloeError("busy", `${sessionId} is in use elsewhere. Wait for it, or end it there.`);
}

/** Throws what the command fails with. */
export async function submitAsCaller<Name extends keyof CallerCommands>(
  client: Client,
  name: Name,
  input: CallerCommands[Name],
): Promise<void> {
  const result = await (client as Pick<EngineCalls, "submit">).submit(
    name,
    input,
    crypto.randomUUID(),
  );
  if (!result.ok) throw new FloeError(result.error.code, result.error.message);
}

function parse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  throw new FloeError("bad_input", z.prettifyError(parsed.error));
}
