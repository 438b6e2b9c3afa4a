const listeners = new WeakMap<Element, (isInView: boolean) => void>();
/** One for all, since each observer adds work to every frame. */
let observer: IntersectionObserver | undefined;

/** Reports each time that `element` enters or leaves the view. Returns a function that stops. */
export function watchInView(element: Element, listener: (isInView: boolean) => void): () => void {
  observer ??= new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) listeners.get(target)?.(isIntersecting);
  });
  listeners.set(element, listener);
  observer.observe(element);
  return () => {
    listeners.delete(element);
    observer?.unobserve(element);
  };
}
