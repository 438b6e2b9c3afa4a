// The one way in which tools fetch an address that the model chose.
import type { FeatureHost, LiveSession } from "../../feature.ts";
import type { Judgement } from "../../loop/task.ts";
import { FloeError, toFailure } from "../../protocol/failure.ts";
import type { CallContext } from "../tool.ts";
import { Gate } from "./gate.ts";
import { senderFor, withinTime } from "./transport.ts";

const MAX_URL_LENGTH = 8000;
const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

/** The last answer on the way. Its body can be read until `signal` aborts. */
export interface Arrival {
  response: Response;
  url: URL;
  hasMoved: boolean;
  signal: AbortSignal;
}

/** One session's requests, and what they need approved. */
export class Visits {
  readonly gate: Gate;
  /** The addresses that were put to the person as private ones, by call. */
  readonly #asked = new Map<string | undefined, string>();

  constructor(
    private readonly host: FeatureHost,
    private readonly session: LiveSession,
  ) {
    this.gate = new Gate(host, session);
  }

  async judge(callId: string, address: string): Promise<Judgement> {
    const url = addressIn(address);
    if (!url) return {};
    await this.gate.noteCall(callId, url);
    const judgement = await this.gate.judgePage(url);
    if (judgement.allowed === false) this.#asked.set(callId, url.href);
    return judgement;
  }

  /** For a call that `judge` has seen. It follows the redirects that need no question. */
  async get<Value>(
    { address, accept }: { address: string; accept: string },
    { callId, runtime, signal: stopped }: CallContext,
    read: (arrival: Arrival) => Promise<Value>,
  ): Promise<Value> {
    const first = addressIn(address);
    if (!first) throw new FloeError("bad_url", "Give an http or https address, with no password.");
    const wasAsked = this.#asked.get(callId) === first.href;
    this.#asked.delete(callId);
    const sender = senderFor(this.host, runtime.id);

    const send = (url: URL, signal: AbortSignal): Promise<Response> => {
      const mayBePrivate = wasAsked && url.host === first.host;
      const request = { url: url.href, method: "GET", headers: { accept }, mayBePrivate } as const;
      return sender(request, signal).catch((thrown: unknown) => {
        if (toFailure(thrown).code !== "private_address") throw thrown;
        this.gate.foundPrivate.add(url.host);
        throw needsApproval(`It leads to ${url.href} on a private network`);
      });
    };

    return withinTime(first.host, stopped, async (signal) => {
      let url = first;
      for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
        const response = await send(url, signal);
        if (response.redirected) url = await this.#follow(first, new URL(response.url));
        const location = REDIRECTS.includes(response.status) && response.headers.get("location");
        if (!location || !URL.canParse(location, url.href))
          return read({ response, url, hasMoved: url !== first, signal });
        response.body?.cancel().catch(() => {});
        url = await this.#follow(first, new URL(location, url));
      }
      throw new FloeError("redirects", `It redirects more than ${MAX_REDIRECTS} times.`);
    });
  }

  async #follow(first: URL, target: URL): Promise<URL> {
    if (!/^https?:$/.test(target.protocol)) {
      throw new FloeError("bad_url", `It redirects to a ${target.protocol} address, not a page.`);
    }
    if (target.host === first.host) return target;
    const { allowed, insist } = await this.gate.judgePage(target);
    const asksAlways = this.session.journal.summary.settings.approval_mode === "always-ask";
    if (allowed ?? !(insist === true || asksAlways)) return target;
    throw needsApproval(`It redirects to ${target.href}`);
  }
}

function needsApproval(fact: string): FloeError {
  const next = "Call the tool with that address, and the user will be asked.";
  return new FloeError("needs_approval", `${fact} and needs approval. ${next}`);
}

/** Models often leave the scheme out. */
function addressIn(given: string): URL | undefined {
  const text = given.trim();
  const full = /^[a-z][a-z+-]*:(?!\d)/i.test(text) ? text : `https://${text}`;
  if (full.length > MAX_URL_LENGTH || !URL.canParse(full)) return undefined;
  const url = new URL(full);
  return /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}
