import { z } from "zod";

const password = z.string().max(1024);

export const errorBody = z
  .object({ error: z.object({ code: z.string(), message: z.string() }) })
  .meta({ id: "ErrorBody" });
export type ErrorBody = z.output<typeof errorBody>;

const user = z
  .object({
    userId: z.string(),
    isAdmin: z.boolean(),
    passwordIsInitial: z.boolean(),
    createdAt: z.iso.datetime(),
  })
  .meta({ id: "UserInfo" });
export type UserInfo = z.output<typeof user>;

export const loginRequest = z.object({ userId: z.string().max(200), password });
export type AuthLoginRequest = z.input<typeof loginRequest>;

export const authResponse = z.object({
  user,
  token: z.string().describe("The cookie's value, which also serves as a bearer token."),
});
export type AuthResponse = z.output<typeof authResponse>;

export const meResponse = z.object({
  user,
  previewIsolated: z.boolean().describe("Whether previews are served from another host."),
});
export type MeResponse = z.output<typeof meResponse>;

export const passwordChange = z.object({
  oldPassword: password,
  newPassword: password.min(8, "A password has at least 8 characters."),
});
export type PasswordChangeRequest = z.input<typeof passwordChange>;

export const versionResponse = z.object({
  version: z.string(),
  buildDate: z.iso.date().nullable().describe("Null when it runs from source."),
});
export type VersionResponse = z.output<typeof versionResponse>;
