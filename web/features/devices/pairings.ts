// The two kinds of link that /pair opens. Both need the owner of a component.
import Laptop from "lucide-solid/icons/laptop";
import MonitorSmartphone from "lucide-solid/icons/monitor-smartphone";
import type { Component } from "solid-js";
import type { Result } from "../../../worker/protocol/failure.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import type { Icon } from "../../ui/icon.ts";
import { useSync } from "../sync/space.ts";
import { SyncSection } from "../sync/SyncSection.tsx";
import { chooseRunner } from "./choice.ts";
import { LinkForm } from "./LinkForm.tsx";
import { useDevices } from "./runners.ts";

export interface Pairing {
  say: typeof t.devices.pair;
  icon: Icon;
  /** Shown once the link is of no more use. */
  Retry: Component;
  code: () => string | undefined;
  /** Resolves to the name that `say.done` takes. */
  pair: (name: string) => Promise<Result<string>>;
  cancel: () => void;
}

export function withRunner(link: string): Pairing {
  const { client } = useEngine();
  const devices = useDevices();
  return {
    say: t.devices.pair,
    icon: Laptop,
    Retry: LinkForm,
    code: () => devices.code,
    async pair(name) {
      const result = await client.submit("runner.pair", { link, name });
      if (!result.ok) return result;
      chooseRunner(result.value);
      return { ok: true, value: result.value.name };
    },
    cancel: () => void client.submit("runner.cancelPairing", {}),
  };
}

export function withBrowser(link: string): Pairing {
  const { client } = useEngine();
  const syncing = useSync();
  return {
    say: { ...t.devices.pair, ...t.sync.join },
    icon: MonitorSmartphone,
    Retry: SyncSection,
    code: () => syncing.code,
    async pair(name) {
      const result = await client.submit("sync.join", { link, name });
      return result.ok ? { ok: true, value: syncing.space?.members[0]?.name ?? name } : result;
    },
    cancel: () => void client.submit("sync.cancelJoining", {}),
  };
}
