import type { AgentRef } from "../../../../worker/protocol/agent-ref.ts";
import type { Engine } from "../engine.ts";
import { badRequest } from "../errors.ts";
import { AGENT, route } from "../route.ts";
import { type VaultResponse, vaultResponse, vaultUpdate } from "../schemas/agent-state.ts";

async function readVault(engine: Engine, agent: AgentRef): Promise<VaultResponse> {
  const all = await engine.query("vault.list", agent);
  return { entries: all.map(({ name, maskedValue }) => ({ key: name, valueMasked: maskedValue })) };
}

export const vaultRoutes = [
  route("getVault", `GET ${AGENT}/vault`, {
    summary: "The vault, with its values masked",
    reply: vaultResponse,
    handle: ({ engine, params }) => readVault(engine, params),
  }),

  route("replaceVault", `PUT ${AGENT}/vault`, {
    summary: "Replace the vault: keys that are left out are removed",
    body: vaultUpdate,
    reply: vaultResponse,
    async handle({ engine, params: agent, body: { entries } }) {
      const held = (await engine.query("vault.list", agent)).map(({ name }) => name);
      const empty = entries.find(({ key, value }) => value === undefined && !held.includes(key));
      if (empty) throw badRequest(`${empty.key} is new, so it needs a value.`);
      for (const { key: name, value } of entries) {
        if (value !== undefined) await engine.submit("vault.set", { ...agent, name, value });
      }
      for (const name of held.filter((one) => !entries.some(({ key }) => key === one))) {
        await engine.submit("vault.remove", { ...agent, name });
      }
      return readVault(engine, agent);
    },
  }),
];
