import { unwrap } from "../../../worker/protocol/failure.ts";
import {
  type AnswerTo,
  INTERRUPT,
  RUNTIME_PROTOCOL_VERSION,
  type SandboxCall,
  type SandboxMessage,
  type SandboxReply,
} from "../../../worker/protocol/runtime.ts";

/** All that a command can ask of the world outside its worker. */
export type CallEngine = <Call extends SandboxCall>(call: Call) => Promise<AnswerTo<Call>>;

export function connectEngine(port: MessagePort, onInterrupt: () => void): CallEngine {
  const waiting = new Map<number, (result: SandboxReply["result"]) => void>();
  let lastId = 0;
  port.onmessage = ({ data }: MessageEvent<SandboxReply | typeof INTERRUPT>): void => {
    if (data === INTERRUPT) return onInterrupt();
    waiting.get(data.id)?.(data.result);
    waiting.delete(data.id);
  };

  return async <Call extends SandboxCall>(call: Call) => {
    const id = ++lastId;
    const result = await new Promise<SandboxReply["result"]>((resolve) => {
      waiting.set(id, resolve);
      port.postMessage({ version: RUNTIME_PROTOCOL_VERSION, id, call } satisfies SandboxMessage);
    });
    return unwrap(result) as AnswerTo<Call>;
  };
}
