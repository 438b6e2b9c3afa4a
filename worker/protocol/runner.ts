// What a paired device may ask of a runner over the link. Each end checks what the other sends.
import { z } from "zod";
import { keySchema, nameSchema, type Right, rightsSchema } from "../../relay/link/terms.ts";
import { kitSchema } from "./client/handover.ts";
import { applicantSchema, MAX_MEMBERS, welcomeSchema } from "./client/sync.ts";
import { resolvePath } from "./paths.ts";
import { webRequestSchema } from "./web.ts";

export const RUNNER_PROTOCOL_VERSION = 1;
/** Both ends hold a file whole. */
export const MAX_TRANSFER_BYTES = 128 * 1024 * 1024;

const path = z.string().refine((text) => text === resolvePath("/", text), "Not a plain path");
const name = z.string().regex(/^[\w-]{1,200}$/);
const id = z.string().min(1).max(400);
const count = z.int().nonnegative();
const mode = z.int().min(0).max(0o7777);
const nothing = z.undefined();
/** A request that is sent again with the same `once` gets the first one's answer. */
const change = z.object({ once: id });

const fileInfo = z.object({
  kind: z.enum(["file", "directory"]),
  size: count,
  mode,
  modifiedAt: z.number(),
});

export const descriptionSchema = z.object({
  about: z.object({ platform: z.string(), osVersion: z.string(), shell: z.string() }),
  folders: z.array(path),
  /** Holds a folder for each of this device's sessions. */
  checkouts: path,
  confined: z.boolean(),
  hasTerminal: z.boolean(),
});

const device = z.object({
  id: z.string(),
  name: z.string(),
  rights: rightsSchema,
  lastSeenAt: z.number(),
  isConnected: z.boolean(),
  isCaller: z.boolean(),
});

const size = z.object({ columns: z.int().min(1).max(2000), rows: z.int().min(1).max(2000) });
const work = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("command"),
    line: z.string(),
    cwd: path,
    env: z.record(z.string(), z.string()),
    interactive: z.boolean().optional(),
  }),
  z.object({ kind: z.literal("terminal"), cwd: path, size }),
]);
const jobInput = z.discriminatedUnion("type", [
  z.object({ type: z.literal("write"), text: z.string() }),
  z.object({ type: z.literal("resize"), size }),
  z.object({ type: z.enum(["endInput", "interrupt"]) }),
]);
const jobEvent = z.discriminatedUnion("type", [
  /** The output at the offset is no longer held. Read on from `offset`. */
  z.object({ type: z.literal("gap"), offset: count }),
  /** `lingers` says that jobs started with `&` still ran, and `killed` that `job.kill` ended it. */
  z.object({
    type: z.literal("exit"),
    code: z.int(),
    lingers: z.boolean(),
    killed: z.boolean().optional(),
  }),
  /** The runner died under it. */
  z.object({ type: z.literal("lost") }),
]);

/** Relative to a checkout: under `agent/` or `scratchpad/`. */
const checkoutPath = z
  .string()
  .regex(/^(agent|scratchpad)\/./s)
  .refine((text) => `/${text}` === resolvePath("/", text));
/** A file's hash and whether it is executable. Absent for a file that is not there. */
const stamp = z.string().optional();
const stamps = z.record(checkoutPath, z.string());

const version = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["file", "link"]), hash: name, size: count, mode }),
  z.object({ kind: z.literal("directory") }),
  z.object({ kind: z.literal("unkept") }),
]);
const difference = z.object({
  path: z.string(),
  before: version.optional(),
  after: version.optional(),
});
const revision = difference.extend({ by: z.enum(["agent", "rewind", "other"]) });
const history = z.object({ session: name, workspace: path });
const inSpace = z.object({ space: name });

function method<Input extends z.ZodType, Output extends z.ZodType>(
  right: Right | undefined,
  input: Input,
  output: Output,
): { right?: Right; input: Input; output: Output } {
  return { right, input, output };
}

export const RUNNER_METHODS = {
  "runner.describe": method(undefined, z.object({ version: z.int() }), descriptionSchema),
  /** Revokes the caller. */
  "device.leave": method(undefined, z.object({}), nothing),
  "device.list": method("shell", z.object({}), z.array(device)),
  "device.rename": method("shell", z.object({ id, name: nameSchema }), nothing),
  "device.revoke": method("shell", z.object({ id }), nothing),
  /** Those of the keys that were never on the runner's list. */
  "device.unknown": method(
    "shell",
    z.object({ keys: z.array(keySchema).max(MAX_MEMBERS) }),
    z.array(keySchema),
  ),

  /** Starts an engine for the space, and says what a member needs to admit it. */
  "space.apply": method("shell", inSpace, applicantSchema),
  /** Answers once the runner has read all that the mailbox holds. */
  "space.enter": method("shell", inSpace.extend({ welcome: welcomeSchema }), nothing),
  "space.equip": method("shell", inSpace.extend({ kit: kitSchema }), nothing),
  /** The session will work in the caller's name, once its home of this epoch is the runner. */
  "space.sponsor": method(
    "shell",
    inSpace.extend({ session: name, epoch: z.int().min(2), folder: path.optional() }),
    nothing,
  ),
  /** Puts a member on the runner's list, with the rights that both it and the caller have. */
  "space.introduce": method("shell", inSpace.extend({ member: id }), nothing),

  "file.stat": method("view", z.object({ path }), fileInfo.optional()),
  /** A path that is out of bounds is given back as it is. */
  "file.realPath": method("view", z.object({ path }), path),
  "file.list": method("view", z.object({ path }), z.array(fileInfo.extend({ name: z.string() }))),
  /** The content comes as the call's data. */
  "file.read": method("view", z.object({ path }), nothing),
  "file.write": method("shell", change.extend({ path, mode: mode.optional() }), nothing),
  "file.makeDirectory": method("shell", change.extend({ path }), nothing),
  "file.remove": method("shell", change.extend({ path }), nothing),
  "file.move": method("shell", change.extend({ path, to: path }), nothing),
  "file.setAttributes": method(
    "shell",
    change.extend({ path, mode: mode.optional(), modifiedAt: z.number().optional() }),
    nothing,
  ),

  /** Starts the job unless its id has been seen before. */
  "job.start": method("shell", z.object({ id, session: name, work }), nothing),
  /**
   * Sends output from `offset` as data, up to the line's exit or the end of all that it started.
   * With `backlog`, older output than that many bytes is a gap.
   */
  "job.read": method(
    "shell",
    z.object({ id, offset: count, until: z.enum(["exit", "end"]), backlog: count.optional() }),
    jobEvent,
  ),
  "job.input": method("shell", change.extend({ id, inputs: z.array(jobInput) }), nothing),
  /** A job that is killed before it starts never does. */
  "job.kill": method("shell", z.object({ id }), nothing),
  /** What a session still has running. */
  "job.list": method(
    "shell",
    z.object({ session: name }),
    z.array(z.object({ id, isTerminal: z.boolean() })),
  ),

  /** `base` is what both ends last agreed on. */
  "checkout.scan": method(
    "shell",
    z.object({ session: name }),
    z.object({ stamps, base: stamps, skipped: z.array(z.string()) }),
  ),
  /** Puts the call's data at `path`, or removes the file, unless it is no longer `expected`. */
  "checkout.swap": method(
    "shell",
    z.object({ session: name, path: checkoutPath, expected: stamp, next: stamp }),
    z.boolean(),
  ),
  "checkout.agree": method(
    "shell",
    z.object({ session: name, files: z.array(z.object({ path: checkoutPath, stamp })) }),
    nothing,
  ),
  /** Ends the session's jobs, and removes its checkout and its checkpoints. */
  "session.release": method("shell", history, nothing),

  "checkpoint.take": method("shell", history, count),
  "checkpoint.setWorking": method("shell", history.extend({ working: z.boolean() }), nothing),
  "checkpoint.revisions": method(
    "shell",
    history.extend({ from: count, to: count }),
    z.array(revision),
  ),
  "checkpoint.list": method(
    "shell",
    history.extend({ checkpoint: count }),
    z.array(z.tuple([z.string(), version])),
  ),
  "checkpoint.read": method("shell", history.extend({ hash: name }), nothing),
  "checkpoint.restore": method(
    "shell",
    history.extend({ ...change.shape, changes: z.array(difference) }),
    z.array(z.string()),
  ),

  /** The first chunk of data is a `responseHeadSchema` in JSON, and the rest is the body. */
  "model.fetch": method(
    "chat",
    z.object({
      url: z.url({ protocol: /^https?$/ }),
      method: z.enum(["GET", "POST"]),
      headers: z.record(z.string(), z.string()),
    }),
    nothing,
  ),
  /** Answers in the same way. It reaches nothing that a shell could not. */
  "web.fetch": method("shell", webRequestSchema, nothing),
};

export const responseHeadSchema = z.object({
  status: z.int().min(200).max(599),
  headers: z.array(z.tuple([z.string(), z.string()])),
});

export type RunnerMethod = keyof typeof RUNNER_METHODS;
export type RunnerInput<Name extends RunnerMethod> = z.infer<
  (typeof RUNNER_METHODS)[Name]["input"]
>;
export type RunnerOutput<Name extends RunnerMethod> = z.infer<
  (typeof RUNNER_METHODS)[Name]["output"]
>;
export type RunnerDescription = z.infer<typeof descriptionSchema>;
export type PairedDevice = z.infer<typeof device>;
export type JobWork = z.infer<typeof work>;
export type JobInput = z.infer<typeof jobInput>;
export type JobEvent = z.infer<typeof jobEvent>;
