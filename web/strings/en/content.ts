/** Labels inside Markdown and diffs. */
export const content = {
  copyCode: "Copy code",
  image: "Image",
  task: "Task",
  badFormula: (cause: string): string => `This formula could not be typeset. ${cause}`,
  diagram: {
    label: "Diagram",
    showSource: "Show source",
    showPicture: "Show diagram",
    failed: "This diagram could not be drawn",
    unknownKind: "Its first line names no kind of diagram that Floe can draw.",
    notLoaded: "Mermaid is not stored in this browser yet, and could not be downloaded.",
    tooSlow: "Mermaid took too long.",
  },
  chartKeys: "Use the arrow keys to read its values.",
  diffOf: (path: string): string => `Changes to ${path}`,
  emptyDiff: "No lines change.",
  diffTruncated: "The change is too long to show whole; it goes on beyond this point.",
  moreLines: (count: number): string => `Show ${count} more ${count === 1 ? "line" : "lines"}`,
};
