/** Mermaid's settings and a diagram's text. */
export interface Order {
  config: object;
  source: string;
}

export interface Picture {
  svg: string;
  width: number;
  height: number;
  /** What the diagram says of itself with `accTitle` and `accDescr`. */
  description: string;
}

export type Answer = Picture | { fault: string };

declare const mermaid: {
  initialize(config: object): void;
  render(id: string, source: string): Promise<{ svg: string }>;
};

/**
 * Runs in the sandboxed frame, from its own source, so it can use nothing outside itself. Its first
 * message is Mermaid's code, and each later one an order.
 */
export function guest(): void {
  async function draw({ config, source }: Order): Promise<Picture> {
    mermaid.initialize(config);
    const holder = document.createElement("template");
    holder.innerHTML = (await mermaid.render("diagram", source)).svg;
    const svg = holder.content.querySelector("svg");
    if (!svg) throw new Error("Mermaid drew nothing.");
    const { width, height } = svg.viewBox.baseVal;
    svg.removeAttribute("style");
    svg.setAttribute("width", String(width));
    svg.setAttribute("height", String(height));
    const texts = [...svg.querySelectorAll(":scope > :is(title, desc)")];
    const description = texts.map((text) => text.textContent).join(". ");
    // Mermaid writes HTML, and an image has to be XML.
    return { svg: new XMLSerializer().serializeToString(svg), width, height, description };
  }

  const { port1: app, port2 } = new MessageChannel();
  app.onmessage = ({ data }: MessageEvent<string | Order>) => {
    if (typeof data === "string") {
      document.head.append(Object.assign(document.createElement("script"), { text: data }));
      return;
    }
    void draw(data)
      .catch((error: unknown) => ({
        fault: error instanceof Error ? error.message : String(error),
      }))
      .then((answer) => app.postMessage(answer));
  };
  parent.postMessage(null, "*", [port2]);
}
