import CircleCheck from "lucide-solid/icons/circle-check";
import { For, Match, Show, Switch, type JSX } from "solid-js";
import { t } from "../../strings/index.ts";
import { ButtonLink } from "../../ui/Button.tsx";
import { CardList } from "../../ui/Card.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { Page, Section } from "../../ui/Page.tsx";
import { revealHidden } from "../../ui/plain-text.ts";
import { Loading } from "../../ui/Spinner.tsx";
import { ConflictCard } from "./ConflictCard.tsx";
import styles from "./Conflicts.module.css";
import { ownerOf, titleOf, useConflicts } from "./overview.ts";

/** Each card reads and compares its versions. The rest come forward as these are settled. */
const SHOWN_AT_ONCE = 20;

export default function ConflictsPage(): JSX.Element {
  const say = t.conflicts;
  const overview = useConflicts();
  const count = (): number => overview.conflicts?.length ?? 0;

  return (
    <Page title={say.title}>
      <Switch fallback={<Loading />}>
        <Match when={count() > 0}>
          <Section title={say.count(count())} description={say.intro}>
            <CardList>
              <For each={overview.conflicts?.slice(0, SHOWN_AT_ONCE)}>
                {(conflict) => <ConflictCard conflict={conflict} />}
              </For>
            </CardList>
            <Show when={count() > SHOWN_AT_ONCE}>
              <p class={styles.muted}>{say.more(count() - SHOWN_AT_ONCE)}</p>
            </Show>
          </Section>
        </Match>
        <Match when={overview.type}>
          <EmptyState
            icon={CircleCheck}
            title={say.emptyTitle}
            actions={<ButtonLink href="/devices">{say.toDevices}</ButtonLink>}
          >
            {say.emptyText}
          </EmptyState>
        </Match>
      </Switch>
      <Show when={overview.leftOut?.length}>
        <Section title={say.leftOut} description={say.leftOutText}>
          <ul class={styles.leftOut}>
            <For each={overview.leftOut}>
              {(file) => (
                <li>
                  <strong>{revealHidden(titleOf(file))}</strong>{" "}
                  <span class={styles.muted}>{ownerOf(file)}</span>
                  <p>{file.reason}</p>
                </li>
              )}
            </For>
          </ul>
        </Section>
      </Show>
    </Page>
  );
}
