import { createSignal, type JSX, onMount, untrack } from "solid-js";
import type { Result } from "../../../worker/protocol/failure.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { FormDialog } from "../../ui/FormDialog.tsx";
import { suggestDeviceName } from "../devices/device-name.ts";
import { NameField } from "../devices/NameInput.tsx";
import { useDevices } from "../devices/runners.ts";
import { type RelayChoice, RelayFields } from "./RelayFields.tsx";
import { findOwnRelay } from "./relays.ts";

const wantsPass = (result: Result<unknown>): boolean =>
  !result.ok && result.error.code === "refused";

/** Makes the space. Its relay is the app's own, or else a paired runner's, or else typed. */
export function SetUpDialog(props: { onDone: () => void; onClose: () => void }): JSX.Element {
  const say = t.sync.setUp;
  const { client } = useEngine();
  const devices = useDevices();
  const [name, setName] = createSignal(suggestDeviceName(navigator.userAgent));
  const [own, setOwn] = createSignal<string | null>();
  const [typed, setTyped] = createSignal<RelayChoice>();
  const suggested = (): string => own() ?? devices.runners?.[0]?.relayAddress ?? "";
  const choice = (): RelayChoice => typed() ?? { relay: own() === undefined ? "" : suggested() };
  onMount(() => void findOwnRelay().then((found) => setOwn(found?.address ?? null)));

  async function create(): Promise<Result<unknown>> {
    const result = await client.submit("sync.create", { ...choice(), name: name() });
    if (wantsPass(result)) setTyped({ pass: "", ...choice() });
    if (result.ok) props.onDone();
    return result;
  }

  return (
    <FormDialog
      title={t.sync.add}
      submitLabel={t.devices.add.submit}
      submit={create}
      onClose={props.onClose}
    >
      <NameField label={t.devices.pair.name} hint={say.nameHint} name={name()} onInput={setName} />
      <RelayFields
        choice={choice()}
        hint={own() === null && !suggested() ? say.missing : say.found}
        onChange={setTyped}
      />
    </FormDialog>
  );
}

export function MoveDialog(props: { relay: string; onClose: () => void }): JSX.Element {
  const { client } = useEngine();
  const [choice, setChoice] = createSignal<RelayChoice>({ relay: untrack(() => props.relay) });

  async function move(): Promise<Result<unknown>> {
    const result = await client.submit("sync.changeRelay", choice());
    if (wantsPass(result)) setChoice({ pass: "", ...choice() });
    return result;
  }

  return (
    <FormDialog
      title={t.sync.move}
      submitLabel={t.sync.moveConfirm}
      submit={move}
      onClose={props.onClose}
    >
      <RelayFields choice={choice()} hint={t.sync.moveHint} onChange={setChoice} />
    </FormDialog>
  );
}
