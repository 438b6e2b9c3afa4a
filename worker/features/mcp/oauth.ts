import {
  auth,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from "@modelcontextprotocol/sdk/client/auth.js";
import type {
  OAuthClientInformationMixed,
  OAuthClientMetadata,
  OAuthTokens,
} from "@modelcontextprotocol/sdk/shared/auth.js";
import type { Fetch } from "../../ports.ts";
import { FloeError, toFailure } from "../../protocol/failure.ts";
import type { Keyring, Login } from "../../state/mcp-keyring.ts";

/** The SDK's view of one server's login. It reads the keyring each time, as sessions share it. */
export class Authorisation implements OAuthClientProvider {
  /** Set once the server wants the person to sign in. */
  signInUrl?: URL;

  constructor(
    private readonly keyring: Keyring,
    private readonly server: string,
    private readonly login: Login,
    /** Only a sign-in that the person began may leave a verifier, or it would spoil theirs. */
    private readonly isSigningIn = false,
  ) {}

  get redirectUrl(): string {
    return this.login.redirectUrl;
  }

  get clientMetadata(): OAuthClientMetadata {
    return {
      client_name: "Floe",
      redirect_uris: [this.redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    };
  }

  state(): string {
    return this.login.state ?? "";
  }

  async clientInformation(): Promise<OAuthClientInformationMixed | undefined> {
    return (await this.#stored())?.client;
  }

  saveClientInformation(client: OAuthClientInformationMixed): Promise<void> {
    return this.#save({ client });
  }

  async tokens(): Promise<OAuthTokens | undefined> {
    return (await this.#stored())?.tokens;
  }

  saveTokens(tokens: OAuthTokens): Promise<void> {
    return this.#save({ tokens });
  }

  async saveDiscoveryState({ resourceMetadataUrl }: OAuthDiscoveryState): Promise<void> {
    if (resourceMetadataUrl) await this.#save({ metadataUrl: resourceMetadataUrl });
  }

  async saveCodeVerifier(verifier: string): Promise<void> {
    if (this.isSigningIn) await this.#save({ verifier });
  }

  codeVerifier(): string {
    return this.login.verifier ?? "";
  }

  redirectToAuthorization(url: URL): void {
    this.signInUrl = url;
  }

  async invalidateCredentials(scope: string): Promise<void> {
    if (scope === "all" || scope === "client") await this.#save({ client: undefined });
    if (scope === "all" || scope === "tokens") await this.#save({ tokens: undefined });
  }

  /** Trades the code that the person came back with for tokens. A code is tried once. */
  async finish(authorizationCode: string, fetchFn: Fetch): Promise<void> {
    const { url: serverUrl, metadataUrl } = this.login;
    await this.#save({ state: undefined, verifier: undefined });
    const resourceMetadataUrl = metadataUrl === undefined ? undefined : new URL(metadataUrl);
    await auth(this, { serverUrl, authorizationCode, resourceMetadataUrl, fetchFn }).catch(
      (thrown: unknown) => {
        throw new FloeError("mcp_sign_in", `The sign-in was refused: ${toFailure(thrown).message}`);
      },
    );
  }

  async #stored(): Promise<Login | undefined> {
    const { login } = await this.keyring.of(this.server);
    return login?.url === this.login.url ? login : undefined;
  }

  #save(changes: Partial<Login>): Promise<void> {
    return this.keyring.update(this.server, (keys) =>
      keys.login?.url === this.login.url ? { ...keys, login: { ...keys.login, ...changes } } : keys,
    );
  }
}
