import { createSignal, For, onCleanup, Show, type JSX } from "solid-js";
import type { KeysTopic } from "../../../worker/protocol/client/conflicts.ts";
import type { MemberView } from "../../../worker/protocol/client/sync.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Card, CardList } from "../../ui/Card.tsx";
import { toastFailure } from "../../ui/toast.ts";
import { Toggle } from "../../ui/Toggle.tsx";

const hasShell = ({ rights }: MemberView): boolean => rights.includes("shell");

/** Which of the other devices get the keys that were entered on this one. */
export function KeyChoices(props: { members: MemberView[] }): JSX.Element {
  const say = t.conflicts.keys;
  const { client } = useEngine();
  const [keys, setKeys] = createSignal<KeysTopic["event"]>();
  onCleanup(client.subscribe({ name: "keys" }, setKeys));

  const others = (): MemberView[] => props.members.filter((one) => !one.isSelf && hasShell(one));
  const maySend = (): boolean => props.members.some((one) => one.isSelf && hasShell(one));
  const nameOf = (id: string): string =>
    props.members.find((one) => one.id === id)?.name ?? t.conflicts.unknownDevice;

  return (
    <Show when={maySend() && others().length > 0}>
      <CardList>
        <Card title={say.title}>
          <p>{say.text}</p>
          <For each={others()}>
            {(member) => (
              <Toggle
                label={say.sendTo(member.name)}
                checked={keys()?.sentTo.includes(member.id) ?? false}
                onChange={(sends) =>
                  void toastFailure(client.submit("sync.sendKeys", { to: member.id, sends }))
                }
              />
            )}
          </For>
          <For each={keys()?.received}>
            {({ from, count }) => <p>{say.received(count, nameOf(from))}</p>}
          </For>
        </Card>
      </CardList>
    </Show>
  );
}
