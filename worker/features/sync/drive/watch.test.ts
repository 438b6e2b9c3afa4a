import { expect, test } from "vitest";
import { seeded } from "../../../../relay/testing/faulty-relay.ts";
import { extend } from "../../../protocol/fragments.ts";
import { Watch } from "./watch.ts";

const piece = (text, event_type) => ({
  type: "fragments",
  fragments: [{ type: "partial_text", index: 0, event_type, text }],
});

test("a copy and a home that race give each record once, and a streamed part without holes", () => {
  for (let seed = 1; seed <= 200; seed++) {
    const random = seeded(seed);
    const truth = { records: [], text: "" };
    const shown = { records: [], text: "" };
    const watch = new Watch(0, (event) => {
      if (event.type === "fragments") shown.text = extend(shown.text, event.fragments[0]);
      else expect(event.start).toBe(shown.records.length);
      if (event.type === "records") shown.records.push(...event.records);
      expect(truth.text.startsWith(shown.text)).toBe(true);
    });

    // What each source has sent, and that has not yet arrived.
    const lines = { copy: { sent: [] }, home: { sent: [] } };
    const connect = (place) =>
      watch.feed(place, {}, (take) => {
        const sent = [
          { type: "records", start: watch.next, records: truth.records.slice(watch.next) },
        ];
        if (place === "home") sent.push(piece(truth.text, "start"));
        lines[place] = { sent, take };
        return () => (lines[place] = { sent: [] });
      });
    const arrive = (place) => {
      const { sent, take } = lines[place];
      if (sent.length > 0) take(sent.shift());
    };
    connect("copy");
    connect("home");

    for (let step = 0; step < 80; step++) {
      const dice = random();
      if (dice < 0.15) {
        const event = { type: "records", start: truth.records.length, records: [step] };
        truth.records.push(step);
        for (const { sent } of Object.values(lines)) sent.push(event);
      } else if (dice < 0.35) {
        truth.text += `${step},`;
        lines.home.sent.push(piece(`${step},`, "delta"));
      } else if (dice < 0.38) connect("home");
      else arrive(dice < 0.7 ? "copy" : "home");
    }
    while (lines.home.sent.length > 0) arrive("home");
    expect(shown, `seed ${seed}`).toEqual(truth);
  }
});
