import { z } from "zod";
import { isFields } from "../json";
import { likelyKey } from "../likely-key";
import { quote, quoteAll } from "../wording";

/** The things of one kind that a file may refer to, as another file lists them. */
export class Known {
  readonly names: ReadonlySet<string>;

  constructor(
    readonly kind: string,
    names: Iterable<string>,
  ) {
    this.names = new Set(names);
  }

  /** Null for a name that is known. */
  problem(name: string): string | null {
    if (this.names.has(name)) return null;
    const known = [...this.names];
    const meant = likelyKey(name, known);
    const choices = known.length > 0 ? `choose from ${quoteAll(known)}` : "this benchmark has none";
    return `there is no ${this.kind} ${quote(name)} (${meant ? `did you mean ${quote(meant)}?` : choices})`;
  }

  one() {
    return z.string().superRefine((name, context) => {
      const message = this.problem(name);
      if (message) context.addIssue(message);
    });
  }

  /** A table with these names as its keys. */
  table<Value extends z.ZodType>(value: Value) {
    return z.record(z.string(), value).superRefine((table, context) => {
      for (const name of Object.keys(table)) {
        const message = this.problem(name);
        if (message) context.addIssue(message);
      }
    });
  }
}

/** A list in which no two items have the same `key`. */
export function distinctList<Item extends z.ZodType<Record<Key, string>>, Key extends string>(
  item: Item,
  key: Key,
) {
  return z.array(item).superRefine((items, context) => {
    const seen = new Set<string>();
    for (const { [key]: name } of items) {
      if (seen.has(name)) context.addIssue(`has the ${key} ${quote(name)} more than once`);
      seen.add(name);
    }
  });
}

/** Gives each table of the list `listKey` the keys of `[defaults]` that it does not set itself. */
export function withDefaults(file: unknown, listKey: string): unknown {
  if (!isFields(file)) return file;
  const { defaults, [listKey]: items, ...rest } = file;
  if (!isFields(defaults) || !Array.isArray(items)) return file;
  return {
    ...rest,
    [listKey]: items.map((item: unknown) => (isFields(item) ? { ...defaults, ...item } : item)),
  };
}
