// What a device does on the person's word. Every step is safe to repeat, so a retry completes it.
import type { FeatureHost, PairedRunner } from "../../../feature.ts";
import type { Stranger } from "../../../protocol/client/handover.ts";
import type { Commands, Queries } from "../../../protocol/client/index.ts";
import type { OutputOf, ParsedInputOf } from "../../../protocol/client/operation.ts";
import type { Member } from "../../../protocol/client/sync.ts";
import { FloeError, unwrap } from "../../../protocol/failure.ts";
import type { Handover } from "../../../protocol/handover.ts";
import { runnerIdOf } from "../../../protocol/runner-runtime.ts";
import type { Space, Sync } from "../part.ts";
import { pack } from "./kit.ts";

type Input<Name extends string> = ParsedInputOf<Commands[`handover.${Name}` & keyof Commands]>;

interface Enrolled {
  runner: PairedRunner;
  space: Space;
  member: Member;
}

export async function equip(
  sync: Sync,
  host: FeatureHost,
  input: Input<"equip">,
): Promise<{ member: string }> {
  return { member: (await prepare(sync, host, input)).member.id };
}

export async function toRunner(
  sync: Sync,
  host: FeatureHost,
  { sessionId, approval_mode, ...input }: Input<"toRunner">,
): Promise<void> {
  const { journal } = host.sessions.get(sessionId);
  const { projectId, agentId, settings, runtime, workspace } = journal.summary;
  const ownRunner = runnerIdOf(runtime);
  if (ownRunner !== undefined && ownRunner !== input.runner) {
    throw new FloeError("real_folder", "It works in a folder of another runner, and stays there.");
  }
  const agent = { projectId, agentId };
  const { runner, space, member } = await prepare(sync, host, {
    ...input,
    agent,
    model: settings.model,
  });
  const { home } = journal.summary;
  if (home?.device === member.id) return;
  await runner.call("space.sponsor", {
    space: space.id,
    session: sessionId,
    epoch: (home?.epoch ?? 1) + 1,
    folder: ownRunner === undefined ? undefined : workspace,
  });
  await askHome(host, sessionId, { device: member.id, approval_mode });
}

export async function takeBack(sync: Sync, host: FeatureHost, sessionId: string): Promise<void> {
  const session = host.sessions.get(sessionId);
  const { runtime, settings, projectId } = session.journal.summary;
  if (session.isHere) return;
  const runner = runnerIdOf(runtime);
  if (runner !== undefined && !pairedRunners(host).some(({ record }) => record.id === runner)) {
    const advice = "Pair this device with that runner first.";
    throw new FloeError("unpaired", `It works in a runner's own folder. ${advice}`);
  }
  await host.models.open(settings.model, projectId);
  await askHome(host, sessionId, { device: await sync.deviceId() });
}

export async function introduce(
  sync: Sync,
  host: FeatureHost,
  { member, ...place }: Input<"introduce">,
): Promise<void> {
  const { runner, space } = await enrol(sync, host, place);
  await runner.call("space.introduce", { space: space.id, member });
}

export async function strangers(
  { space }: Sync,
  host: FeatureHost,
  runner: string,
): Promise<Stranger[]> {
  const browsers = space?.members.filter(({ kind }) => kind === "browser") ?? [];
  const keys = browsers.map(({ key }) => key);
  const unknown = await runnerOf(host, runner).call("device.unknown", { keys });
  return browsers
    .filter(({ key }) => unknown.includes(key))
    .map(({ id, name, rights }) => ({ id, name, rights }));
}

export function members({ space }: Sync, host: FeatureHost): OutputOf<Queries["handover.members"]> {
  const records = pairedRunners(host).map(({ record }) => record);
  return (space?.members ?? []).map((member) => ({
    ...member,
    runner: records.find(({ key }) => key === member.key)?.id,
  }));
}

async function prepare(sync: Sync, host: FeatureHost, input: Input<"equip">): Promise<Enrolled> {
  // First, so that a model that cannot move makes no space.
  const kit = await pack(host, input);
  const enrolled = await enrol(sync, host, input);
  const { runner, space } = enrolled;
  await runner.call("space.equip", { space: space.id, kit });
  for (const member of input.introduces) {
    await runner.call("space.introduce", { space: space.id, member });
  }
  return enrolled;
}

async function enrol(
  sync: Sync,
  host: FeatureHost,
  place: { runner: string; name: string },
): Promise<Enrolled> {
  const runner = runnerOf(host, place.runner);
  // It makes no space for a runner that is away, too old, or closed to this device.
  await runner.call("device.unknown", { keys: [] });
  const space = await sync.ensureSpace({ relay: runner.record.relay, name: place.name });
  const applicant = await runner.call("space.apply", { space: space.id });
  if (applicant.key !== runner.record.key || applicant.kind !== "runner") {
    throw new FloeError("forbidden", "The runner applied under another device's key.");
  }
  const welcome = await space.admit(applicant, space.self.rights);
  await space.flush();
  await runner.call("space.enter", { space: space.id, welcome });
  const member = space.members.find(({ key }) => key === applicant.key);
  if (!member) throw new FloeError("no_member", "The runner was removed from sync meanwhile.");
  return { runner, space, member };
}

async function askHome(host: FeatureHost, sessionId: string, wish: Handover): Promise<void> {
  unwrap(await host.routing.client.submit("handover.begin", { sessionId, ...wish }));
}

function pairedRunners({ features }: FeatureHost): PairedRunner[] {
  return features.flatMap((feature) => feature.pairedRunners?.() ?? []);
}

function runnerOf(host: FeatureHost, id: string): PairedRunner {
  const runner = pairedRunners(host).find(({ record }) => record.id === id);
  if (runner) return runner;
  throw new FloeError("unpaired", "This runner is not paired here. Pair it again under Devices.");
}
