import { useNavigate } from "@solidjs/router";
import Brain from "lucide-solid/icons/brain";
import Cpu from "lucide-solid/icons/cpu";
import Eye from "lucide-solid/icons/eye";
import Hand from "lucide-solid/icons/hand";
import ShieldBan from "lucide-solid/icons/shield-ban";
import Zap from "lucide-solid/icons/zap";
import { Show, type JSX } from "solid-js";
import { isSameModel, TOUR_MODEL } from "../../../../worker/protocol/model.ts";
import { APPROVAL_MODES, THINKING_LEVELS } from "../../../../worker/protocol/settings.ts";
import type { RunSettings } from "../../../../worker/protocol/slash/command.ts";
import { useEngine } from "../../../client/engine.ts";
import { t } from "../../../strings/index.ts";
import { classes } from "../../../ui/classes.ts";
import { Menu, type MenuItem } from "../../../ui/Menu.tsx";
import type { Objections } from "../../elsewhere/home.ts";
import styles from "./Composer.module.css";

const MODE_ICONS = {
  "allow-all": Zap,
  "read-only": Eye,
  "always-ask": Hand,
  "deny-all": ShieldBan,
};

interface RunPickersProps {
  /** A picker appears once its setting is known. */
  settings: RunSettings;
  objections: Objections;
  onChange: (change: RunSettings) => void;
}

export function RunPickers(props: RunPickersProps): JSX.Element {
  const { models } = useEngine();
  const navigate = useNavigate();

  function modelName(): string {
    const { model } = props.settings;
    if (!model) return t.chat.model.none;
    if (isSameModel(model, TOUR_MODEL)) return t.chat.tour.name;
    return models.list()?.find((one) => isSameModel(one, model))?.name ?? model.model_id;
  }

  function modelItems(): MenuItem[] {
    const current = props.settings.model;
    const choices = (models.list() ?? []).map(({ provider, model_id, name }) => ({
      label: name,
      description: provider,
      checked: current !== undefined && isSameModel(current, { provider, model_id }),
      onSelect: () => props.onChange({ model: { provider, model_id } }),
    }));
    const last = choices.length
      ? { label: t.chat.model.manage, separated: true, onSelect: () => navigate("/models") }
      : { label: t.chat.model.connect, onSelect: () => navigate("/models/new") };
    return [...choices, last];
  }

  function thinkingItems(): MenuItem[] {
    const hints: Partial<Record<string, string>> = t.chat.thinking.hints;
    return THINKING_LEVELS.map((level) => ({
      label: t.chat.thinking.levels[level],
      description: hints[level],
      checked: level === props.settings.thinking_level,
      onSelect: () => props.onChange({ thinking_level: level }),
    }));
  }

  function modeItems(): MenuItem[] {
    return APPROVAL_MODES.map((mode) => ({
      label: t.chat.approvalMode.modes[mode].name,
      description: t.chat.approvalMode.modes[mode].text,
      icon: MODE_ICONS[mode],
      checked: mode === props.settings.approval_mode,
      onSelect: () => props.onChange({ approval_mode: mode }),
    }));
  }

  return (
    <>
      <Show when={models.list()}>
        <Menu
          class={classes(styles.picker, styles.model)}
          placement="top-start"
          icon={Cpu}
          label={t.chat.model.label}
          value={modelName()}
          items={modelItems()}
          objection={props.objections.now("chat")}
        />
      </Show>
      <Show when={props.settings.thinking_level}>
        {(level) => (
          <Menu
            class={classes(styles.picker, styles.thinking)}
            placement="top-start"
            icon={Brain}
            label={t.chat.thinking.label}
            value={t.chat.thinking.levels[level()]}
            items={thinkingItems()}
            objection={props.objections.now("chat")}
          />
        )}
      </Show>
      <Show when={props.settings.approval_mode}>
        {(mode) => (
          <Menu
            class={styles.picker}
            placement="top-start"
            icon={MODE_ICONS[mode()]}
            label={t.chat.approvalMode.label}
            value={t.chat.approvalMode.modes[mode()].name}
            items={modeItems()}
            objection={props.objections.now("shell")}
          />
        )}
      </Show>
    </>
  );
}
