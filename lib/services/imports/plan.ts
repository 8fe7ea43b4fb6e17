import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import type { ImportRequest } from "@/lib/contracts/api/imports";
import { Refusal } from "@/lib/contracts/errors";
import { IMPORT_LIMITS } from "@/lib/contracts/import-limits";
import type { Outside } from "@/lib/contracts/published";
import { formatCount, quote, quoteAll } from "@/lib/formats/wording";
import type { UserActor } from "../actor";
import { DAY_SEC, secondsFromNow, type Context } from "../context";
import { inBatches } from "./batches";
import { newRunsOf } from "./difference";
import { fitResults, type FittedEntry, type FittedRun } from "./fit";
import { describeEntries } from "./notices";
import { describeOutside } from "./outside";
import { describePapers, vetPapers } from "./papers";
import { checkScale } from "./scale";
import { scrubRequest } from "./scrub";
import { loadStored, outsideKeyOf, type StoredEntry } from "./stored";
import { resolveImportTarget, type ImportTarget } from "./target";

export interface PlannedEntry {
  id: string;
  key: string;
  given: FittedEntry;
  stored: StoredEntry | undefined;
  added: FittedRun[];
  visibility: StoredEntry["visibility"];
  outside: Outside;
}

export interface ImportPlan {
  target: ImportTarget;
  format: ImportRequest["results"]["format"];
  entries: PlannedEntry[];
  addedRuns: number;
  notices: string[];
}

/** What importing would do. The preview shows it and the import follows it, so the two cannot disagree. */
export async function planImport(ctx: Context, user: UserActor, sent: ImportRequest): Promise<ImportPlan> {
  // Parsing a large request has just kept other requests waiting.
  await setImmediate();
  const { request, ...scrubbed } = scrubRequest(sent);
  await setImmediate();
  const target = await resolveImportTarget(ctx, user, request);
  const fitted = await fitResults(target, request.results);
  await vetPapers(fitted.entries);
  // A day's grace, for time zones.
  const latest = secondsFromNow(ctx, DAY_SEC).toISOString();
  const postdated = fitted.entries.filter(({ date }) => date !== null && date > latest);
  for (const entry of postdated) entry.date = null;

  const byKey = new Map<string, FittedEntry>();
  for (const entry of fitted.entries) {
    const key = outsideKeyOf(target, entry);
    if (byKey.has(key)) {
      throw new Refusal(
        "invalid",
        `Two entries are named ${quote(entry.name)} and have the same model. Join their runs, or rename one.`,
      );
    }
    byKey.set(key, entry);
  }

  const held = await loadStored(ctx, target, new Set(byKey.keys()));
  const entries: PlannedEntry[] = [];
  for await (const batch of inBatches([...byKey], 20)) {
    for (const [key, given] of batch) {
      const stored = held.byKey.get(key);
      const added = newRunsOf(given, stored);
      if (request.private && stored?.visibility === "public" && added.length > 0) {
        throw new Refusal(
          "conflict",
          `Your lab's entry ${quote(given.name)} is already public, and new runs are added to it, so they cannot be private.`,
        );
      }
      entries.push({
        ...{ id: stored?.id ?? randomUUID(), key, given, stored, added },
        visibility: stored?.visibility ?? (request.private ? "private" : "public"),
        outside: describeOutside(user, request.source, { given, stored, added }),
      });
    }
  }

  const addedRuns = entries.reduce((total, { added }) => total + added.length, 0);
  refuseBeyond(IMPORT_LIMITS.labRuns, "runs", held.runCount + addedRuns);
  refuseBeyond(IMPORT_LIMITS.labEntries, "entries", held.names.length + entries.length - held.byKey.size);
  const newRuns = entries.map(({ given, added }) => ({ ...given, runs: added }));
  const notices = [
    ...scrubbed.notices,
    ...target.notices,
    ...fitted.notices,
    ...(postdated.length > 0
      ? [`A date in the future was left out for ${quoteAll(postdated.map(({ name }) => name))}.`]
      : []),
    ...checkScale(target, newRuns),
    ...describeEntries(request, target, entries, new Set(held.names)),
    ...(await describePapers(ctx, target, entries)),
  ];
  return { target, format: request.results.format, entries, addedRuns, notices };
}

function refuseBeyond(limit: number, what: string, total: number): void {
  if (total <= limit) return;
  throw new Refusal(
    "too-large",
    `A lab may import ${formatCount(limit)} ${what} to one benchmark, and these would make ${formatCount(total)}.`,
  );
}
