import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { Refusal } from "../errors.ts";
import type { HttpContext, Services } from "../route.ts";
import { type Login, LOGIN_MS } from "./account.ts";

export const COOKIE = "floe_session";

/** By a bearer token, or else by the cookie. Fails with 401. */
export async function loginOf(http: HttpContext, { account, publicUrl }: Services): Promise<Login> {
  const bearer = /^Bearer +(\S+)$/i.exec(http.req.header("Authorization") ?? "")?.[1];
  const token = bearer ?? getCookie(http, COOKIE);
  const login = token === undefined ? undefined : await account.find(token);
  if (!login) {
    const advice = "Log in with POST /api/auth/login, and send its cookie or its token.";
    throw new Refusal(401, "unauthorized", advice, { "WWW-Authenticate": "Bearer" });
  }
  if (login.isRenewed && !bearer) giveCookie(http, login.token, publicUrl);
  return login;
}

export function giveCookie(http: HttpContext, token: string, publicUrl?: string): void {
  // A proxy may pass on the public name in either header.
  const { host = "", origin } = http.env.incoming.headers;
  const secure = publicUrl?.startsWith("https:") && [origin, `https://${host}`].includes(publicUrl);
  setCookie(http, COOKIE, token, {
    httpOnly: true,
    sameSite: "Lax",
    maxAge: LOGIN_MS / 1000,
    secure,
  });
}

export function takeCookie(http: HttpContext): void {
  deleteCookie(http, COOKIE);
}

export function addressOf(http: HttpContext): string {
  return http.env.incoming.socket.remoteAddress ?? "";
}
