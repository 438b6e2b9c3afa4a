import { useNavigate, useSearchParams } from "@solidjs/router";
import KeyRound from "lucide-solid/icons/key-round";
import { createSignal, onMount, Show, type JSX } from "solid-js";
import { attempt, unwrap } from "../../../worker/protocol/failure.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { ButtonLink } from "../../ui/Button.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { Page } from "../../ui/Page.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { toast } from "../../ui/toast.ts";
import { finishSignIn } from "./sign-in.ts";

export default function SignedInPage(): JSX.Element {
  const { client, models } = useEngine();
  const [search] = useSearchParams<{ code: string }>();
  const navigate = useNavigate();
  const [problem, setProblem] = createSignal<string>();

  async function finish(): Promise<void> {
    const saved = await attempt(async () =>
      unwrap(await client.submit("model.save", await finishSignIn(search.code))),
    );
    if (!saved.ok) return void setProblem(saved.error.message);
    await models.refresh();
    toast(t.signIn.done(saved.value.name));
    navigate(saved.value.isDefault ? "/" : "/models", { replace: true });
  }
  onMount(() => void finish());

  return (
    <Page title={t.signIn.begin}>
      <Show when={problem()} fallback={<Loading />}>
        <EmptyState
          icon={KeyRound}
          title={t.mcp.notSignedIn}
          actions={
            <ButtonLink href="/models/new?provider=openrouter">{t.common.tryAgain}</ButtonLink>
          }
        >
          <p role="alert">{problem()}</p>
        </EmptyState>
      </Show>
    </Page>
  );
}
