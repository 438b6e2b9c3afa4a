import { createRoot } from "solid-js";
import { expect, test, vi } from "vitest";
import { t } from "../strings/index.ts";
import { createAgentNames } from "./agents.ts";

test("an agent is shown by its name, and by its id only once it is deleted", async () => {
  const value = [
    { agentId: "default_agent", name: "default_agent" },
    { agentId: "scout", name: "Field scout" },
  ];
  const client = { query: async () => ({ ok: true, value }), subscribe: () => () => {} };
  const nameOf = createRoot(() => createAgentNames(client));
  await vi.waitFor(() => expect(nameOf("scout")).toBe("Field scout"), { interval: 1 });
  expect(["default_agent", "gone"].map(nameOf)).toEqual([t.agents.firstAgent, "gone"]);
});
