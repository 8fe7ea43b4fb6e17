import { own } from "@/lib/scoring";

export interface Difference {
  /** The name of the entry whose row it is in. */
  entry: string | null;
  field: string;
  /** Either is left out where that side has no such field. */
  stated?: unknown;
  recomputed?: unknown;
}

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Machines differ in the last bits of `exp` and `log`, which the intervals' tails rest on. */
const LAST_BITS = 1e-12;

const alike = (a: unknown, b: unknown) =>
  a === b ||
  (typeof a === "number" && typeof b === "number" && Math.abs(a - b) <= LAST_BITS * Math.max(1, Math.abs(b)));

/** Every snapshot has had these, so their absence is never a matter of age. */
const ALWAYS_HELD = [
  ...["benchmark", "stat", "track", "interval", "unit", "tasks", "baselines", "entries"],
  ...["entry", "provenance", "rank", "unranked", "score", "low", "high", "mean", "tasks"].map(
    (key) => `entries.${key}`,
  ),
];

/** Sentences that Assay writes about a figure. A release may word one anew, but not add or drop it. */
const EXPLANATIONS = /\.(unranked|intervalNote|apart)$/;

const join = (path: string, key: string) => (path ? `${path}.${key}` : key);

/** Collects kinds of field, such as `entries.tasks.score`. */
function collectKinds(value: unknown, kind: string, kinds: Set<string>): void {
  if (Array.isArray(value)) for (const item of value) collectKinds(item, kind, kinds);
  if (!isFields(value)) return;
  for (const key of Object.keys(value)) {
    kinds.add(join(kind, key));
    collectKinds(value[key], join(kind, key), kinds);
  }
}

const NAMING_KEYS = ["id", "task", "subtask", "category", "measure", "slug", "stat"];

const nameOf = (item: unknown) =>
  isFields(item) ? NAMING_KEYS.map((key) => item[key]).find((name) => typeof name === "string") : undefined;

/**
 * Compares a stored board with the same board computed today. A kind of field that the stored one has
 * nowhere is taken for a later addition to boards, and is listed in `unstated` instead.
 */
export function compareBoards(storedBoard: unknown, freshBoard: unknown) {
  const held = new Set(ALWAYS_HELD);
  collectKinds(storedBoard, "", held);
  const differences: Difference[] = [];
  const reworded: Difference[] = [];
  const unstated = new Set<string>();
  let values = 0;

  function compare(stated: unknown, recomputed: unknown, kind: string, entry: string | null, field: string) {
    if (isFields(stated) && isFields(recomputed)) {
      for (const key of new Set([...Object.keys(recomputed), ...Object.keys(stated)])) {
        if (!held.has(join(kind, key))) unstated.add(join(kind, key));
        else compare(own(stated, key), own(recomputed, key), join(kind, key), entry, join(field, key));
      }
    } else if (Array.isArray(stated) && Array.isArray(recomputed)) {
      if (kind === "entries") return compareRows(stated, recomputed as Fields[]);
      for (let index = 0; index < Math.max(stated.length, recomputed.length); index++) {
        const name = nameOf(recomputed[index]) ?? index;
        compare(stated[index], recomputed[index], kind, entry, `${field}[${name}]`);
      }
    } else {
      values++;
      if (alike(stated, recomputed)) return;
      const inWords = typeof stated === "string" && typeof recomputed === "string" && EXPLANATIONS.test(kind);
      (inWords ? reworded : differences).push({ entry, field, stated, recomputed });
    }
  }

  /** By id, so that one changed score does not make every row after it differ. */
  function compareRows(stated: unknown[], recomputed: Fields[]): void {
    const unmatched = new Map(recomputed.map((row) => [row.id, row]));
    const before = differences.length;
    for (const row of stated) {
      const { id, entry } = isFields(row) ? row : ({} as Fields);
      const fresh = unmatched.get(id);
      unmatched.delete(id);
      if (fresh) compare(row, fresh, "entries", String(fresh.entry), "");
      else
        differences.push({ entry: typeof entry === "string" ? entry : null, field: "row", stated: "listed" });
    }
    for (const row of unmatched.values()) {
      differences.push({ entry: String(row.entry), field: "row", recomputed: "listed" });
    }
    if (differences.length > before) return;
    const places = new Map(stated.map((row, index) => [(row as Fields).id, index + 1]));
    recomputed.forEach((row, index) =>
      compare(places.get(row.id), index + 1, "", String(row.entry), "place in the list"),
    );
  }

  compare(storedBoard, freshBoard, "", null, "");
  return { differences, reworded, unstated: [...unstated], values };
}
