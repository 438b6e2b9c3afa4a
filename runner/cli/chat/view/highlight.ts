import { common, createLowlight } from "lowlight";
import { type Paint, paint } from "../../text.ts";

const lowlight = createLowlight(common);
/** A block is coloured anew as it grows, so a very long one is left plain. */
const MAX_LENGTH = 20_000;

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

/** Only the terminal's own colours are used, so that they suit its theme. */
const PAINTS: Partial<Record<string, Paint>> = {
  keyword: "magenta",
  string: "green",
  regexp: "green",
  addition: "green",
  deletion: "red",
  number: "yellow",
  literal: "yellow",
  comment: "dim",
  meta: "dim",
  title: "blue",
  name: "blue",
  section: "blue",
  built_in: "cyan",
  type: "cyan",
  attr: "cyan",
};

export function highlight(code: string, language: string): string {
  if (code.length > MAX_LENGTH || !lowlight.registered(language)) return code;
  return lowlight.highlight(language, code, { prefix: "" }).children.map(draw).join("");
}

function draw(node: Node): string {
  if (node.type !== "element") return node.type === "text" ? node.value : "";
  const { className } = node.properties;
  const scope = Array.isArray(className) ? String(className[0]) : "";
  return paint(node.children.map(draw).join(""), PAINTS[scope]);
}
