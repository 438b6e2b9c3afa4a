import { useNavigate } from "@solidjs/router";
import Eye from "lucide-solid/icons/eye";
import Image from "lucide-solid/icons/image";
import ImageOff from "lucide-solid/icons/image-off";
import Pencil from "lucide-solid/icons/pencil";
import Plus from "lucide-solid/icons/plus";
import Star from "lucide-solid/icons/star";
import Trash from "lucide-solid/icons/trash";
import { createSignal, Show, type JSX } from "solid-js";
import type { ModelDraft, ModelView } from "../../../worker/protocol/client/models.ts";
import { isOnDevice } from "../../../worker/protocol/on-device.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { toastFailure } from "../../ui/toast.ts";
import { describeFigures } from "./figures.ts";
import styles from "./ModelsPage.module.css";
import { TestNote } from "./outcomes.tsx";
import { createTrial } from "./trial.ts";

export function ModelRow(props: { model: ModelView }): JSX.Element {
  const say = t.models;
  const { client } = useEngine();
  const navigate = useNavigate();
  const testing = createTrial<{ durationMs: number }>();
  const [removing, setRemoving] = createSignal(false);

  const ref = (): Record<"provider" | "model_id", string> => ({
    provider: props.model.provider,
    model_id: props.model.model_id,
  });
  const draft = (base_url = props.model.baseUrl): ModelDraft => ({
    ...props.model.settings,
    ...ref(),
    client_type: props.model.clientType ?? props.model.written.client_type,
    base_url,
    replaces: ref(),
  });

  function test(baseUrl?: string): void {
    void testing.run(client.query("model.test", draft(baseUrl)));
  }

  async function moveTo(baseUrl: string): Promise<void> {
    if (await toastFailure(client.submit("model.save", draft(baseUrl)))) test(baseUrl);
  }

  const runsHere = (): boolean => isOnDevice({ ...props.model, ...props.model.written });

  function addSibling(): void {
    if (runsHere()) return navigate("/models/on-device");
    const { provider, clientType: client_type = "", baseUrl: base_url = "" } = props.model;
    navigate(`/models/new?${new URLSearchParams({ provider, client_type, base_url }).toString()}`);
  }

  const makeDefault: MenuItem = {
    label: say.makeDefault,
    icon: Star,
    onSelect: () => void toastFailure(client.submit("model.setDefault", ref())),
  };
  const makeVision: MenuItem = {
    label: say.makeVision,
    description: say.makeVisionHint,
    icon: Eye,
    onSelect: () => void toastFailure(client.submit("model.setVision", ref())),
  };
  const items = (): MenuItem[] => [
    ...(props.model.isDefault ? [] : [makeDefault]),
    {
      label: say.edit,
      icon: Pencil,
      onSelect: () => navigate(`/models/edit?${new URLSearchParams(ref()).toString()}`),
    },
    ...(props.model.canSee && !props.model.isVision ? [makeVision] : []),
    {
      label: props.model.canSee ? say.markTextOnly : say.markSeeing,
      icon: props.model.canSee ? ImageOff : Image,
      onSelect: () =>
        void toastFailure(client.submit("model.save", { ...draft(), vision: !props.model.canSee })),
    },
    { label: say.addSibling, icon: Plus, onSelect: addSibling },
    {
      label: say.remove,
      icon: Trash,
      danger: true,
      separated: true,
      onSelect: () => setRemoving(true),
    },
  ];

  const access = (): string => {
    if (runsHere()) return t.onDevice.name;
    const { providerName, baseUrl, maskedKey, syncedFrom } = props.model;
    const route = props.model.runner && t.devices.model.note;
    const noKey = syncedFrom ? say.cameWithoutKey(syncedFrom) : say.noKey;
    const key = maskedKey ? say.key(maskedKey) : noKey;
    return [providerName, baseUrl && new URL(baseUrl).host, route, key].filter(Boolean).join(" · ");
  };

  return (
    <li class={styles.row}>
      <div class={styles.summary}>
        <div class={styles.about}>
          <h2>
            <span class="truncate" title={props.model.model_id}>
              {props.model.name}
            </span>
            <Show when={props.model.isDefault}>
              <Badge tone="accent">{say.default}</Badge>
            </Show>
            <Show when={props.model.isVision || !props.model.canSee}>
              <Badge>{props.model.canSee ? say.vision : say.textOnly}</Badge>
            </Show>
          </h2>
          <p>{access()}</p>
          <p>{describeFigures(props.model)}</p>
        </div>
        <Show when={!props.model.problem}>
          <Button size="sm" aria-label={say.test} busy={testing.busy()} onClick={() => test()}>
            {say.testBriefly}
          </Button>
        </Show>
        <Menu label={say.actions(props.model.name)} items={items()} />
      </div>
      <Show when={props.model.problem}>
        <Callout tone="warning">{props.model.problem}</Callout>
      </Show>
      <TestNote
        outcome={testing.outcome()}
        provider={props.model.provider}
        onUseUrl={(url) => void moveTo(url)}
      />
      <Show when={removing()}>
        <ConfirmDialog
          title={say.removeTitle(props.model.name)}
          confirmLabel={say.remove}
          danger
          onConfirm={() => void toastFailure(client.submit("model.remove", ref()))}
          onClose={() => setRemoving(false)}
        >
          {runsHere() ? t.onDevice.fileStays : say.removeText}
        </ConfirmDialog>
      </Show>
    </li>
  );
}
