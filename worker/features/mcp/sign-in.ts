// OAuth by redirect: the page leaves for the server's sign-in, and comes back with a code.
import type { FeatureHost } from "../../feature.ts";
import { attempt, FloeError } from "../../protocol/failure.ts";
import { allAgents } from "../../state/agent.ts";
import type { AgentRef } from "../../state/layout.ts";
import { endpointOf, type ValidServer } from "./connection.ts";
import { Keyring } from "../../state/mcp-keyring.ts";

const LIMIT_MS = 30_000;

export async function beginSignIn(
  { files, fetch }: FeatureHost,
  server: ValidServer,
  redirectUrl: string,
): Promise<string | undefined> {
  const endpoint = endpointOf(server);
  if (endpoint.transport === "stdio") throw new FloeError("bad_input", "A program has no sign-in.");
  const { Authorisation, openLink } = await import("./link.ts");
  const { name } = server.entry;
  const { oauthClientId } = server.config;
  const keyring = new Keyring(files, server.agent);
  const { login: last } = await keyring.of(name);
  const registered =
    last?.url === endpoint.url && last.redirectUrl === redirectUrl ? last.client : undefined;
  const client = oauthClientId ? { client_id: oauthClientId } : registered;
  const login = { url: endpoint.url, redirectUrl, client, state: crypto.randomUUID() };
  await keyring.update(name, (keys) => ({ ...keys, login }));

  // The server's refusal says where its sign-in is, and the SDK follows that.
  const authorisation = new Authorisation(keyring, name, login, true);
  const tried = await attempt(async () => {
    const signal = AbortSignal.timeout(LIMIT_MS);
    const link = await openLink(endpoint, { fetch, authorisation }, signal);
    await link.listTools(signal).finally(() => link.close());
  });
  const { signInUrl } = authorisation;
  if (signInUrl && /^https?:$/.test(signInUrl.protocol)) return signInUrl.href;
  if (tried.ok) return undefined;
  const advice = "If the server takes a key, add it under “headers”.";
  // The SDK's words for an answer that is not OAuth's go on with a parser's complaint.
  const answer = tried.error.message.replace(/: Invalid OAuth error response.*/s, ", not OAuth.");
  throw new FloeError(
    "mcp_sign_in",
    `The sign-in could not start. ${advice} Its answer: ${answer}`,
  );
}

export async function finishSignIn(
  { files, fetch }: FeatureHost,
  state: string,
  code?: string,
): Promise<{ agent: AgentRef; name: string }> {
  for (const agent of await allAgents(files)) {
    const keyring = new Keyring(files, agent);
    for (const [name, { login }] of await keyring.all().catch(() => [])) {
      if (login?.state !== state) continue;
      if (code === undefined) return { agent, name };
      const { Authorisation } = await import("./link.ts");
      const limited: typeof fetch = (input, init) =>
        fetch(input, { ...init, signal: AbortSignal.timeout(LIMIT_MS) });
      await new Authorisation(keyring, name, login).finish(code, limited);
      return { agent, name };
    }
  }
  throw new FloeError(
    "mcp_sign_in",
    "This sign-in was not begun here, or was already used. Start it again.",
  );
}
