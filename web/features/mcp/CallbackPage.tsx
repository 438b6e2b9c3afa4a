import { useNavigate } from "@solidjs/router";
import Plug from "lucide-solid/icons/plug";
import { createSignal, onMount, Show, type JSX } from "solid-js";
import { useEngine } from "../../client/engine.ts";
import { switchProject } from "../../client/project.ts";
import { t } from "../../strings/index.ts";
import { ButtonLink } from "../../ui/Button.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { Page } from "../../ui/Page.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { toast } from "../../ui/toast.ts";
import { agentHref } from "../agents/address.ts";

/** Where a server's sign-in sends the person back to. */
export default function CallbackPage(): JSX.Element {
  const text = t.mcp;
  const { client } = useEngine();
  const navigate = useNavigate();
  const [failure, setFailure] = createSignal<string>();

  async function finish(): Promise<void> {
    const answer = new URLSearchParams(location.search);
    const state = answer.get("state");
    if (!state) return void setFailure(text.noCode);
    const result = await client.submit("mcp.finishSignIn", {
      state,
      code: answer.get("code") ?? undefined,
    });
    if (!result.ok) return void setFailure(result.error.message);

    const { agent, name } = result.value;
    if (answer.has("code")) toast(text.signedIn);
    else
      toast(text.refused(answer.get("error_description") ?? answer.get("error") ?? ""), {
        tone: "danger",
      });
    void client.submit("mcp.test", { agent, name });
    switchProject(agent.projectId);
    navigate(agentHref(agent.agentId, "mcp"), { replace: true });
  }
  onMount(() => void finish());

  return (
    <Page title={text.signingIn}>
      <Show when={failure()} fallback={<Loading />}>
        <EmptyState
          icon={Plug}
          title={text.notSignedIn}
          actions={<ButtonLink href="/agents">{t.agents.all}</ButtonLink>}
        >
          <p role="alert">{failure()}</p>
        </EmptyState>
      </Show>
    </Page>
  );
}
