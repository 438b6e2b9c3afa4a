import { useParams } from "@solidjs/router";
import CirclePlay from "lucide-solid/icons/circle-play";
import { createMemo, Match, Show, Switch, type JSX } from "solid-js";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { ButtonLink } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { Page } from "../../ui/Page.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { Missing } from "../chat/ChatPage.tsx";
import { Replay } from "./Replay.tsx";

export default function ReplayPage(): JSX.Element {
  const { sessions } = useEngine();
  const params = useParams<{ id: string }>();
  return (
    <Show when={sessions.get(params.id)} keyed fallback={<Missing known={sessions.loaded()} />}>
      {(session) => <Steps session={session} />}
    </Show>
  );
}

function Steps(props: { session: SessionSummary }): JSX.Element {
  const { client } = useEngine();
  const text = t.bundles.replay;
  // A session that is still working gains a step with each turn, not with each record.
  const progress = createMemo(() => props.session.task?.turns ?? -props.session.length);
  const steps = createAnswer(() => {
    progress();
    return client.query("replay.steps", { sessionId: props.session.id });
  });
  return (
    <Show
      when={steps.value()?.length}
      fallback={
        <Page title={text.open}>
          <Switch fallback={<Loading />}>
            <Match when={steps.failure()}>
              {(failure) => <Callout tone="danger">{failure().message}</Callout>}
            </Match>
            <Match when={steps.value()}>
              <EmptyState
                icon={CirclePlay}
                title={text.empty.title}
                actions={
                  <ButtonLink href={`/chat/${props.session.id}`}>{text.conversation}</ButtonLink>
                }
              >
                {text.empty.text}
              </EmptyState>
            </Match>
          </Switch>
        </Page>
      }
    >
      <Replay session={props.session} steps={steps.value() ?? []} />
    </Show>
  );
}
