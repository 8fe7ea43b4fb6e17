import { isDeepStrictEqual } from "node:util";
import { REMEDIES, type ChangeKind, type Remedy, type TaskChange } from "@/lib/contracts/api/corrections";
import { Refusal } from "@/lib/contracts/errors";
import { quote } from "@/lib/formats/wording";
import { own, type BoardRules } from "@/lib/scoring";
import type { Edition } from "../benchmarks/load";
import type { Context } from "../context";
import { strength, whyNoRegrade } from "./classify";
import { compareVersions, type Version } from "./content";

const isRemedy = (kind: ChangeKind): kind is Remedy => (REMEDIES as readonly string[]).includes(kind);

/** From one list of tasks to another. A task that has a new version is taken to need new runs. */
export function taskChanges(before: readonly Version[], after: readonly Version[]): TaskChange[] {
  const bySlug = (versions: readonly Version[]) => new Map(versions.map((one) => [one.slug, one]));
  const [was, is] = [bySlug(before), bySlug(after)];
  return [...new Set([...is.keys(), ...was.keys()])].flatMap((task) => {
    const [from, to] = [was.get(task), is.get(task)];
    if (from?.hash === to?.hash) return [];
    const kind = !from ? "added" : !to ? "retired" : from.runnable ? "rerun" : "rescore";
    const { title } = (to ?? from)!.spec;
    return { task, title, kind, least: kind, from: from?.hash ?? null, to: to?.hash ?? null, reasons: [] };
  });
}

/** The same, each with the weakest remedy that its files and settings allow. */
export async function classifyChanges(ctx: Context, before: readonly Version[], after: readonly Version[]) {
  const changes: TaskChange[] = [];
  for (const change of taskChanges(before, after)) {
    const [from, to] = [before, after].map((versions) => versions.find(({ slug }) => slug === change.task));
    const found = from && to && (await compareVersions(ctx, from, to));
    changes.push(found ? { ...change, ...found, kind: found.least } : change);
  }
  return changes;
}

export const rulesChange = ({ rules: before }: Edition, after: BoardRules) =>
  isDeepStrictEqual(before, after) ? null : { before, after };

export function withRaised(
  changes: TaskChange[],
  raise: Record<string, Remedy>,
  versions: readonly Version[],
): TaskChange[] {
  const stray = Object.keys(raise).find(
    (slug) => !changes.some(({ task, least }) => task === slug && isRemedy(least)),
  );
  if (stray !== undefined)
    throw new Refusal(
      "invalid",
      `This correction replaces no task ${quote(stray)}, so it has no remedy to choose.`,
    );
  return changes.map((change) => {
    const { task, least, reasons } = change;
    const kind = own(raise, task);
    if (!kind || !isRemedy(least)) return change;
    if (strength(kind) < strength(least))
      throw new Refusal(
        "invalid",
        `${quote(task)} needs a ${least}, so a ${kind} is not enough. ${reasons[0]}`,
      );
    const obstacle = kind === "regrade" && whyNoRegrade(versions.find(({ slug }) => slug === task)!.spec);
    if (obstacle)
      throw new Refusal("invalid", `${quote(task)} cannot be regraded. ${obstacle} Choose rerun.`);
    return { ...change, kind };
  });
}

/** What the audit log keeps of them. */
export const outline = (changes: TaskChange[]) => changes.map(({ task, kind }) => ({ task, kind }));
