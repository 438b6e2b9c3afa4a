import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { t } from "../../strings/index.ts";
import { type Home, isOutOfReach } from "./home.ts";

export function headlineOf(home: Home, session: SessionSummary): string {
  const say = t.elsewhere;
  const { state, name } = home;
  if (home.state === "away" && home.isOwnFault) return say.outOfReach(name);
  if (state === "here" || (session.home?.arriving && !isOutOfReach(home))) return say.moving(name);
  if (state !== "online") return say.states[state](name);
  return session.task ? say.running(name) : say.states.online(name);
}

export function detailOf(home: Home): string | undefined {
  const say = t.elsewhere;
  if (home.state === "refused") return home.message;
  if (home.state === "gone") return say.details.gone;
  if (home.state === "away")
    return home.isOwnFault ? say.details.noRelay : say.details.away[home.kind];
  if (home.state !== "online" || home.rights.includes("shell")) return undefined;
  return home.rights.includes("chat") ? say.details.chat : say.details.view;
}
