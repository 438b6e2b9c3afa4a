import { useSearchParams } from "@solidjs/router";

type Change<Name extends string> = Partial<Record<Name, string | number | undefined>>;

/** State that lives in the address, so that a reload, a link and Back all keep it. */
export function useQuery<Name extends string>(): {
  text: (name: Name) => string;
  number: (name: Name) => number | undefined;
  set: (change: Change<Name>) => void;
} {
  const [params, setParams] = useSearchParams();
  const text = (name: Name): string => [params[name]].flat()[0] ?? "";
  return {
    text,
    number: (name) => (/^\d{1,15}$/.test(text(name)) ? Number(text(name)) : undefined),
    set: (change) => setParams(change, { replace: true }),
  };
}
