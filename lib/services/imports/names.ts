import { slugSchema } from "@/lib/contracts/common";
import { slugOf } from "@/lib/contracts/slug";
import { likelyKey } from "@/lib/formats/likely-key";
import { sha256 } from "@/lib/formats/signature";

const MAX_TITLE_CHARS = 120;

export interface Titled {
  slug: string;
  title: string;
}

/** It follows from the name alone, so the name finds it again even where the title had to be cut. */
const markedSlug = (name: string) => [slugOf(name), sha256(name).slice(0, 8)].filter(Boolean).join("-");

/** Gives each of these different names a slug of its own, whatever their order, and keeps it as the title. */
export function namer(names: readonly string[]): (name: string) => Titled {
  const plain = (name: string) => (slugSchema.safeParse(name).success ? name : slugOf(name));
  const wanted = new Map<string, number>();
  for (const slug of names.map(plain)) wanted.set(slug, (wanted.get(slug) ?? 0) + 1);
  return (name) => {
    if (name.length > MAX_TITLE_CHARS) {
      const start = name.slice(0, MAX_TITLE_CHARS - 1).replace(/\p{Cs}$/u, "");
      return { slug: markedSlug(name), title: `${start}…` };
    }
    const slug = plain(name);
    const free = slug === name || (slug !== "" && wanted.get(slug) === 1);
    return { slug: free ? slug : markedSlug(name), title: name };
  };
}

/** A mark between digits is kept, or 1.11 would be 11.1; so are + and #, or C++ would be C#. */
const simplify = (name: string) =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}+#]+/gu, " ")
    .replace(/(?<!\p{N}) | (?!\p{N})/gu, "");

const withoutOwner = (name: string) => name.slice(name.indexOf("/") + 1);

/** Longest first. Inspect's are package/task/sample. */
const endingsOf = (name: string) => name.split("/").map((_, at, parts) => parts.slice(at).join("/"));

/** Finds things by what a file calls them. A name that fits several equally well finds none. */
export class NameIndex<Item extends Titled & { key?: string }> {
  readonly #found = new Map<string, Item | undefined>();
  readonly #byTitle;
  readonly #bySlug;
  readonly #loosely;
  readonly #ownerless;

  constructor(readonly items: readonly Item[]) {
    const index = (keysOf: (item: Item) => string[]) => {
      const byKey = new Map<string, Item | null>();
      for (const item of items)
        for (const key of new Set(keysOf(item))) if (key) byKey.set(key, byKey.has(key) ? null : item);
      return byKey;
    };
    this.#byTitle = index(({ title, key = "" }) => [title, key]);
    this.#bySlug = index(({ slug }) => [slug]);
    this.#loosely = index(({ slug, title, key = "" }) => [slug, title, key].map(simplify));
    this.#ownerless = index(({ title }) => [simplify(withoutOwner(title))]);
  }

  find(name: string): Item | undefined {
    if (!this.#found.has(name)) this.#found.set(name, this.#search(name) ?? undefined);
    return this.#found.get(name);
  }

  /** The slug that a name which finds nothing most resembles. */
  nearest(name: string): string | undefined {
    const [slugs, titles] = [this.items.map(({ slug }) => slug), this.items.map(({ title }) => title)];
    const close =
      likelyKey(name, slugs) ?? likelyKey(name, titles) ?? likelyKey(endingsOf(name).at(-1)!, slugs);
    if (close !== null) return close;
    const simple = simplify(name);
    const overlaps = (known: string) =>
      Math.min(known.length, simple.length) > 2 && (known.includes(simple) || simple.includes(known));
    return slugs.find((slug) => overlaps(simplify(slug)));
  }

  #search(name: string) {
    return (
      this.#byTitle.get(name) ??
      this.#bySlug.get(name) ??
      this.#bySlug.get(markedSlug(name)) ??
      endingsOf(name)
        .map((ending) => this.#loosely.get(simplify(ending)))
        .find(Boolean) ??
      this.#ownerless.get(simplify(name))
    );
  }
}
