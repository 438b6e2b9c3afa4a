import { useNavigate } from "@solidjs/router";
import Play from "lucide-solid/icons/play";
import { createSignal, type JSX } from "solid-js";
import { TOUR_MODEL } from "../../../worker/protocol/model.ts";
import { tourRequestIn } from "../../../worker/protocol/tour.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Button } from "../../ui/Button.tsx";
import { valueOrToast } from "../../ui/toast.ts";
import styles from "./Welcome.module.css";

export function TourOffer(): JSX.Element {
  const say = t.welcome.tour;
  const { client, sessions } = useEngine();
  const navigate = useNavigate();
  const [starting, setStarting] = createSignal(false);

  async function start(): Promise<void> {
    setStarting(true);
    const session = await valueOrToast(
      client.submit("session.start", { model: TOUR_MODEL, text: tourRequestIn(t.common.locale) }),
    );
    setStarting(false);
    if (!session) return;
    sessions.apply({ type: "session", session });
    navigate(`/chat/${session.id}`);
  }

  return (
    <section class={styles.tour}>
      <div>
        <h2>
          {say.title} <Badge>{say.label}</Badge>
        </h2>
        <p>{say.text}</p>
      </div>
      <Button icon={Play} busy={starting()} onClick={() => void start()}>
        {say.start}
      </Button>
    </section>
  );
}
