/** Gives each name its token's colour. Tokens are `light-dark()` pairs, which only an element resolves. */
export function resolveColours(tokens: Record<string, string>): Record<string, string> {
  const probe = document.body.appendChild(document.createElement("span"));
  const colours = Object.entries(tokens).map(([name, token]) => {
    probe.style.color = `var(${token})`;
    return [name, getComputedStyle(probe).color] as const;
  });
  probe.remove();
  return Object.fromEntries(colours);
}
