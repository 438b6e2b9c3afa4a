import { expect, test } from "vitest";
import { t } from "../../strings/index.ts";
import { detailOf, headlineOf } from "./wording.ts";

test("a device that has lost the relay does not blame the home", () => {
  const say = t.elsewhere;
  const wordsFor = (isOwnFault: boolean) => {
    const home = { state: "away", kind: "browser", name: "Laptop", isOwnFault };
    return [headlineOf(home, {}), detailOf(home)];
  };
  expect(wordsFor(true)).toEqual([say.outOfReach("Laptop"), say.details.noRelay]);
  expect(wordsFor(false)).toEqual([say.states.away("Laptop"), say.details.away.browser]);
});
