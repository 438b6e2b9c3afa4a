import { useNavigate } from "@solidjs/router";
import { createSignal, onMount, Show, type JSX } from "solid-js";
import type { RewindChoice } from "../../../worker/protocol/client/rewind.ts";
import { attempt, type Result, unwrap } from "../../../worker/protocol/failure.ts";
import { parseMarkers, withAttachments } from "../../../worker/protocol/markers.ts";
import type { Draft } from "../../client/drafts.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { toast, toastFailure } from "../../ui/toast.ts";
import { reportRewind } from "../changes/rewind.ts";
import { useObjections } from "../elsewhere/home.ts";
import { CorrectionDialog, type Proposal } from "./CorrectionDialog.tsx";
import { correct, correctionRequest, type CorrectionRequest } from "./requests.ts";

interface CorrectionProps {
  request: CorrectionRequest;
  draft: Draft;
  onCorrected: () => void;
}

function typedPartOf(message: string): string {
  const { text, attachments } = parseMarkers(message);
  return withAttachments(text, attachments);
}

/** Carries out one request. It asks first, unless it is a fork or only the last reply is at stake. */
export default function Correction(props: CorrectionProps): JSX.Element {
  const { client, sessions } = useEngine();
  const navigate = useNavigate();
  // eslint-disable-next-line solid/reactivity -- it is mounted anew for each request
  const { request, draft, onCorrected } = props;
  const { kind, sessionId, at } = request;
  const [proposal, setProposal] = createSignal<Proposal>();

  const objections = useObjections(() => sessionId);

  function finish(): void {
    if (correctionRequest() === request) correct(undefined);
  }

  async function fork(): Promise<void> {
    const session = unwrap(await client.submit("session.fork", { sessionId, at }));
    sessions.apply({ type: "session", session });
    navigate(`/chat/${session.id}`);
    const sharesFiles = session.workspace === sessions.get(sessionId)?.workspace;
    toast(sharesFiles ? t.corrections.forkedInPlace : t.corrections.forked);
  }

  async function propose(kind: Proposal["kind"]): Promise<void> {
    const exchange = unwrap(await client.query("exchange.find", { sessionId, at }));
    const { checkpoint } = exchange;
    const answer =
      checkpoint === undefined || objections.now("shell")
        ? undefined
        : await client.query("rewind.preview", { sessionId, checkpoint });
    const proposed: Proposal = {
      kind,
      exchange,
      preview: answer?.ok && answer.value.own.length > 0 ? answer.value : undefined,
      problem: answer?.ok === false ? answer.error.message : undefined,
    };
    const isPlain = exchange.later === 0 && !proposed.preview && !proposed.problem;
    if (kind === "retry" && isPlain) unwrap(await apply(proposed, exchange.text));
    else setProposal(proposed);
  }

  async function apply(
    { kind, exchange }: Proposal,
    text: string,
    files?: RewindChoice,
  ): Promise<Result<unknown>> {
    const input = { sessionId, at: exchange.at, files };
    const result = await (kind === "edit"
      ? client.submit("exchange.edit", { ...input, text })
      : client.submit(`exchange.${kind}`, input));
    if (!result.ok) return result;
    if (kind === "undo" && !draft.text()) draft.restore(typedPartOf(result.value.text));
    if (result.value.files) reportRewind(sessionId, result.value.files);
    onCorrected();
    return result;
  }

  async function begin(): Promise<void> {
    await toastFailure(attempt(() => (kind === "fork" ? fork() : propose(kind))));
    if (!proposal()) finish();
  }

  onMount(() => void begin());

  return (
    <Show when={proposal()} keyed>
      {(proposed) => (
        <CorrectionDialog
          {...proposed}
          sessionId={sessionId}
          onConfirm={(text, files) => apply(proposed, text, files)}
          onClose={finish}
        />
      )}
    </Show>
  );
}
