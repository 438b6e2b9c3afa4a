import CloudAlert from "lucide-solid/icons/cloud-exclamation-point";
import CloudCheck from "lucide-solid/icons/cloud-check";
import CloudOff from "lucide-solid/icons/cloud-off";
import RefreshCw from "lucide-solid/icons/refresh-cw";
import type { JSX } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { SpaceView } from "../../../worker/protocol/client/sync.ts";

const ICONS = {
  synced: CloudCheck,
  syncing: RefreshCw,
  offline: CloudOff,
  attention: CloudAlert,
  removed: CloudOff,
};

export function StateIcon(props: { state: SpaceView["state"] }): JSX.Element {
  return <Dynamic component={ICONS[props.state]} />;
}
