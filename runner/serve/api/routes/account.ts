import { addressOf, giveCookie, takeCookie } from "../auth/credentials.ts";
import { route } from "../route.ts";
import { authResponse, loginRequest, meResponse, passwordChange } from "../schemas/account.ts";
import { previewHostOf } from "./previews.ts";

export const accountRoutes = [
  route("logIn", "POST /api/auth/login", {
    summary: "Log in, for a cookie and a token",
    isOpen: true,
    body: loginRequest,
    reply: authResponse,
    async handle({ account, body, http, publicUrl }) {
      const token = await account.logIn(addressOf(http), body.userId, body.password);
      giveCookie(http, token, publicUrl);
      return { user: account.user, token };
    },
  }),

  route("logOut", "POST /api/auth/logout", {
    summary: "End this login",
    async handle({ account, login, http }) {
      if (login) await account.logOut(login);
      takeCookie(http);
    },
  }),

  route("getMe", "GET /api/me", {
    summary: "The user",
    reply: meResponse,
    handle: ({ account, http }) => ({
      user: account.user,
      previewIsolated: previewHostOf(http) !== undefined,
    }),
  }),

  route("changePassword", "PUT /api/me/password", {
    summary: "Change the password, and end every other login",
    body: passwordChange,
    async handle({ account, login, http, body: { oldPassword, newPassword } }) {
      if (login) await account.changePassword(addressOf(http), login, oldPassword, newPassword);
    },
  }),
];
