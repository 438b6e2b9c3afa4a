import { createSignal, untrack, type Accessor } from "solid-js";
import {
  type Attachment,
  splitAttachments,
  withAttachments,
} from "../../worker/protocol/markers.ts";
import { splitPins, withPins } from "../../worker/protocol/pins.ts";
import { readPreference, writePreference } from "../ui/preference.ts";

/** A file from the device, or one that a message which was taken back had stored already. */
export type Attached = File | Attachment;

/** Files are too large for a preference, so they last only as long as the page. */
const heldFiles = new Map<string, Attached[]>();

/** An unsent message, kept on this device. */
export interface Draft {
  text: Accessor<string>;
  /** False when the browser refused to store the text, so that a reload would lose it. */
  kept: Accessor<boolean>;
  set(text: string): void;
  /** Takes away a message that the engine accepted, and leaves whatever was typed meanwhile. */
  remove(sent: string): void;
  /** Sends it under an id that outlasts a reload, so that pressing Send again repeats nothing. */
  send<Answer>(submit: (commandId: string) => Promise<Answer>): Promise<Answer>;
  /** Takes away a message that an earlier page sent, if the engine turns out to have accepted it. */
  settle(isAccepted: (commandId: string) => boolean): void;
  attached: Accessor<Attached[]>;
  attach(added: Attached[]): void;
  detach(gone: Attached[]): void;
  /** The names of skills. */
  pins: Accessor<string[]>;
  setPins(names: string[]): void;
  /** Puts a message that was taken back ahead of whatever has been typed. */
  restore(message: string): void;
}

/** For a conversation that is gone: its words, its pins and the files that were held for it. */
export function forgetDraft(sessionId: string): void {
  heldFiles.delete(`draft.${sessionId}`);
  writePreference(`draft.${sessionId}`, "");
  writePreference(`sending.${sessionId}`, "");
}

/** A new chat has no session yet, and has a draft of its own. */
export function createDraft(sessionId = "new"): Draft {
  const name = `draft.${sessionId}`;
  const saved = splitAttachments(readPreference(name) ?? "");
  const unpinned = splitPins(saved.text);
  const [text, setText] = createSignal(unpinned.text);
  const [pins, holdPins] = createSignal(unpinned.pins);
  const [attached, setAttached] = createSignal(heldFiles.get(name) ?? saved.attachments);
  const [kept, setKept] = createSignal(true);

  const sendingName = `sending.${sessionId}`;
  /** The id of a command that was never answered, then a space and its text. */
  let unanswered = /^(\S+) (.*)$/s.exec(readPreference(sendingName) ?? "")?.slice(1);

  function set(next: string): void {
    setText(next);
    const stored = attached().flatMap((one) => (one instanceof File ? [] : [one]));
    setKept(writePreference(name, withAttachments(withPins(next, pins()), stored)) || !next);
  }

  function hold(next: Attached[]): void {
    setAttached(next);
    if (next.length > 0) heldFiles.set(name, next);
    else heldFiles.delete(name);
    set(text());
  }

  function setPins(names: string[]): void {
    holdPins([...new Set(names)]);
    set(text());
  }

  function restore(message: string): void {
    const { text: rest, attachments } = splitAttachments(message);
    const { text: words, pins: names } = splitPins(rest);
    setPins([...names, ...pins()]);
    setText([words, text()].filter(Boolean).join("\n\n"));
    hold([...attachments, ...attached()]);
  }

  function remove(sent: string): void {
    if (text().startsWith(sent)) set(text().slice(sent.length));
  }

  async function send<Answer>(submit: (commandId: string) => Promise<Answer>): Promise<Answer> {
    const [earlierId, earlierText] = unanswered ?? [];
    const id = earlierId && earlierText === text() ? earlierId : crypto.randomUUID();
    unanswered = undefined;
    writePreference(sendingName, `${id} ${text()}`);
    return submit(id).finally(() => writePreference(sendingName, ""));
  }

  function settle(isAccepted: (commandId: string) => boolean): void {
    const [id, sent = ""] = unanswered ?? [];
    if (!id || !isAccepted(id)) return;
    unanswered = undefined;
    writePreference(sendingName, "");
    untrack(() => {
      holdPins([]);
      hold([]);
      remove(sent);
    });
  }

  return {
    send,
    settle,
    text,
    kept,
    set,
    remove,
    attached,
    pins,
    setPins,
    restore,
    attach: (added) => hold([...attached(), ...added]),
    detach: (gone) => hold(attached().filter((one) => !gone.includes(one))),
  };
}
