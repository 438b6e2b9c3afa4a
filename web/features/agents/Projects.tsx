import Copy from "lucide-solid/icons/copy";
import Layers from "lucide-solid/icons/layers";
import Pencil from "lucide-solid/icons/pencil";
import Plus from "lucide-solid/icons/plus";
import Trash from "lucide-solid/icons/trash";
import { createSignal, Index, Show, type JSX } from "solid-js";
import type { ProjectView } from "../../../worker/protocol/client/agents.ts";
import { DEFAULT_PROJECT, isConversation } from "../../../worker/protocol/summary.ts";
import { followAgents, nameOfProject } from "../../client/agents.ts";
import { useEngine } from "../../client/engine.ts";
import { project, switchProject } from "../../client/project.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Button } from "../../ui/Button.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { NameDialog, type Naming } from "../../ui/NameDialog.tsx";
import { Section } from "../../ui/Page.tsx";
import { toastFailure } from "../../ui/toast.ts";
import styles from "./Agents.module.css";

export function Projects(): JSX.Element {
  const words = t.agents;
  const text = words.projects;
  const { client, sessions } = useEngine();
  const projects = followAgents(client, () => client.query("project.list", {}));
  const [naming, setNaming] = createSignal<Naming>();
  const [doomed, setDoomed] = createSignal<ProjectView>();
  const uses = ({ projectId }: ProjectView): number =>
    sessions.all().filter((one) => isConversation(one) && one.projectId === projectId).length;

  function create(wording: Pick<Naming, "title" | "initial" | "hint">, copyOf?: string): void {
    setNaming({
      ...wording,
      label: words.name,
      confirmLabel: words.create,
      async apply(name) {
        const result = await client.submit("project.create", { name, copyOf });
        if (result.ok) switchProject(result.value.projectId);
        return result;
      },
    });
  }

  function rename(one: ProjectView): void {
    setNaming({
      title: text.rename,
      initial: nameOfProject(one),
      label: words.name,
      confirmLabel: text.rename,
      apply: (name) => client.submit("project.rename", { project: one.projectId, name }),
    });
  }

  function actions(one: ProjectView): MenuItem[] {
    const copy = {
      title: words.copy,
      initial: words.copyOf(nameOfProject(one)),
      hint: text.copyHint,
    };
    const remove = { label: words.remove, icon: Trash, danger: true };
    return [
      { label: text.rename, icon: Pencil, onSelect: () => rename(one) },
      { label: words.copy, icon: Copy, onSelect: () => create(copy, one.projectId) },
      ...(one.projectId === DEFAULT_PROJECT ? [] : [{ ...remove, onSelect: () => setDoomed(one) }]),
    ];
  }

  return (
    <Section title={text.title} description={text.description}>
      <ul class={styles.list} aria-label={text.title}>
        <Index each={projects.value()}>
          {(one) => (
            <li>
              <Layers />
              <div class={styles.about}>
                <strong>{nameOfProject(one())}</strong>
                <span>{words.conversations(uses(one()))}</span>
              </div>
              <Show
                when={one().projectId !== project()}
                fallback={<Badge tone="accent">{text.shown}</Badge>}
              >
                <Button
                  size="sm"
                  aria-label={text.switchTo(nameOfProject(one()))}
                  onClick={() => switchProject(one().projectId)}
                >
                  {text.switch}
                </Button>
              </Show>
              <Menu label={words.actionsFor(nameOfProject(one()))} items={actions(one())} />
            </li>
          )}
        </Index>
      </ul>
      <div class={styles.row}>
        <Button icon={Plus} onClick={() => create({ title: text.new, hint: text.newHint })}>
          {text.new}
        </Button>
      </div>
      <Show when={naming()} keyed>
        {(one) => <NameDialog naming={one} onClose={() => setNaming(undefined)} />}
      </Show>
      <Show when={doomed()} keyed>
        {(one) => (
          <ConfirmDialog
            title={words.removeTitle(nameOfProject(one))}
            confirmLabel={words.remove}
            danger
            onConfirm={() =>
              void toastFailure(client.submit("project.delete", { project: one.projectId }))
            }
            onClose={() => setDoomed(undefined)}
          >
            {text.removeText(uses(one))}
          </ConfirmDialog>
        )}
      </Show>
    </Section>
  );
}
