import { useNavigate } from "@solidjs/router";
import Layers from "lucide-solid/icons/layers";
import { createEffect, on, Show, type JSX } from "solid-js";
import type { ProjectView } from "../../../worker/protocol/client/agents.ts";
import { DEFAULT_PROJECT } from "../../../worker/protocol/summary.ts";
import { followAgents, nameOfProject } from "../../client/agents.ts";
import { useEngine } from "../../client/engine.ts";
import { project, switchProject } from "../../client/project.ts";
import { t } from "../../strings/index.ts";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";

/** In the sidebar, once there is a second project. */
export default function ProjectSwitch(props: { class?: string }): JSX.Element {
  const { client } = useEngine();
  const navigate = useNavigate();
  const projects = followAgents(client, () => client.query("project.list", {}));
  const all = (): ProjectView[] => projects.value() ?? [];
  const shown = (): ProjectView | undefined => all().find((one) => one.projectId === project());

  // It may have been deleted, here or in another tab.
  createEffect(on(projects.value, (known) => known && !shown() && switchProject(DEFAULT_PROJECT)));

  const items = (): MenuItem[] =>
    all().map((one) => ({
      label: nameOfProject(one),
      checked: one === shown(),
      onSelect() {
        navigate("/");
        switchProject(one.projectId);
      },
    }));

  return (
    <Show when={all().length > 1 && shown()}>
      {(one) => (
        <Menu
          class={props.class}
          icon={Layers}
          label={t.agents.projects.label}
          value={nameOfProject(one())}
          placement="bottom-start"
          items={items()}
        />
      )}
    </Show>
  );
}
