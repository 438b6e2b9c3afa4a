// A server's header values and tokens. They lie beside agent_state/, so no snapshot or checkout
// holds them, and under the vault's file name, which an agent's file tools refuse on a disk.
import { stringify } from "smol-toml";
import { z } from "zod";
import type { Files } from "../ports.ts";
import { configError } from "./config-error.ts";
import { inTurn } from "./in-turn.ts";
import { agentDirectory, type AgentRef } from "./layout.ts";
import { readOptionalText } from "./optional-text.ts";
import { encodeText } from "./text.ts";
import { parseToml, PRIVATE_MODE } from "./toml-file.ts";

const loginSchema = z.object({
  /** Tokens go to this server only. */
  url: z.string(),
  redirectUrl: z.string(),
  client: z.looseObject({ client_id: z.string(), client_secret: z.string().optional() }).optional(),
  tokens: z
    .looseObject({
      access_token: z.string(),
      token_type: z.string(),
      refresh_token: z.string().optional(),
    })
    .optional(),
  /** While the person is away signing in. */
  state: z.string().optional(),
  verifier: z.string().optional(),
  /** Where the server said that its authorisation is described. */
  metadataUrl: z.string().optional(),
});
export type Login = z.infer<typeof loginSchema>;

const keysSchema = z.object({
  values: z.record(z.string(), z.string()).default({}),
  login: loginSchema.optional(),
});
export type Keys = z.infer<typeof keysSchema>;

const fileSchema = z.object({
  version: z.literal(1).default(1),
  servers: z.record(z.string(), keysSchema).default({}),
});

export class Keyring {
  readonly #file: string;

  constructor(
    private readonly files: Files,
    agent: AgentRef,
  ) {
    this.#file = `${agentDirectory(agent)}/mcp/.vault.toml`;
  }

  async all(): Promise<Map<string, Keys>> {
    const file = this.#file;
    const parsed = fileSchema.safeParse(parseToml(await readOptionalText(this.files, file), file));
    if (!parsed.success) throw configError({ file }, "it is damaged, or from a newer Floe.");
    return new Map(Object.entries(parsed.data.servers));
  }

  async of(server: string): Promise<Keys> {
    return (await this.all()).get(server) ?? { values: {} };
  }

  /** A change to nothing forgets the server. */
  update(server: string, change: (keys: Keys) => Keys | undefined): Promise<void> {
    return inTurn(this.files, async () => {
      const all = await this.all();
      const keys = change(all.get(server) ?? { values: {} });
      if (keys) all.set(server, keys);
      else all.delete(server);
      const toml = stringify({ version: 1, servers: Object.fromEntries(all) });
      await this.files.write(this.#file, encodeText(toml), { mode: PRIVATE_MODE });
    });
  }
}
