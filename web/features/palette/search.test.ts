import { expect, test } from "vitest";
import { search } from "./search.ts";

const groups = [
  { title: "Chats", atRest: 1, entries: ["Remodel the café", "修复登录页面", "A model of ice"] },
  { title: "Pages", entries: ["Models", "Settings"] },
  { title: "Commands", atRest: 0, entries: ["/model", "/new|Start a conversation"] },
].map((group) => ({
  ...group,
  entries: group.entries.map((text) => ({ label: text.split("|")[0], detail: text.split("|")[1] })),
}));

test.each([
  [" ", ["Remodel the café", "Models", "Settings"]],
  ["MODEL", ["Models", "A model of ice", "Remodel the café", "/model"]],
  ["/", ["/model", "/new"]],
  ["cafe  remodel", ["Remodel the café"]],
  ["登录", ["修复登录页面"]],
  ["start", ["/new"]],
  [".*", []],
])("%j finds %j", (query, labels) => {
  const found = search(groups, query).flatMap(({ entries }) => entries);
  expect(found.map(({ label }) => label)).toEqual(labels);
});
