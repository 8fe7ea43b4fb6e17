import { isDeepStrictEqual } from "node:util";
import type { PushCheck, PushReport } from "@/lib/contracts/api/pushes";
import { Refusal } from "@/lib/contracts/errors";
import { quote, quoteAll } from "@/lib/formats/wording";
import type { UserActor } from "../actor";
import { findBenchmark, type Benchmark, type PinnedTask } from "../benchmarks/load";
import { pinsAlready, refuseUnscorable, type TaskVersion } from "../benchmarks/pin";
import type { Context } from "../context";
import { isNewAdmission } from "../rules/from-file";
import { planJudging } from "./judging";
import { planSettings } from "./settings";
import { planTracks } from "./tracks";
import { heldVersions, keyOf } from "./uploads";

async function versionsOf(ctx: Context, { tasks }: PushCheck) {
  const seen = new Set<string>();
  const twice = tasks.find(({ slug }) => seen.size === seen.add(slug).size);
  if (twice) throw new Refusal("invalid", `The task ${quote(twice.slug)} is listed twice.`);

  const held = await heldVersions(ctx, tasks);
  const missing = tasks.filter((task) => !held.has(keyOf(task)));
  const unknown = missing.filter(({ spec }) => !spec).map(({ slug }) => slug);
  if (unknown.length > 0)
    throw new Refusal(
      "conflict",
      `The portal lacks the files of ${quoteAll(unknown)}. Upload them, and push again.`,
    );
  return {
    missing: missing.map(({ slug }) => slug),
    versions: tasks.map(
      ({ spec, ...task }): TaskVersion =>
        held.get(keyOf(task)) ?? { ...task, spec: spec!, instruction: "", runnable: true },
    ),
  };
}

/** A score over some of a benchmark's tasks must never stand under the whole one's name. */
function refuseSubset(current: Benchmark, removed: string[], { partial, from }: PushCheck): void {
  if (removed.length === 0 || !(current.catalog || (partial && !from))) return;
  const { length } = current.edition.tasks;
  throw new Refusal(
    "invalid",
    `This push lacks ${removed.length} of the ${length} tasks of ${current.name}: ${quoteAll(removed)}. Push all of them, or give this part a board of its own with --as SLUG.`,
  );
}

function changeOf(
  { hash }: TaskVersion,
  before: PinnedTask | undefined,
): PushReport["tasks"][number]["change"] {
  if (!before) return "added";
  if (!before.runnable) return "hosted";
  return before.hash === hash ? "unchanged" : "changed";
}

/** What pushing would do. The check shows it and the push follows it, so the two cannot disagree. */
export async function planPush(ctx: Context, user: UserActor, slug: string, request: PushCheck) {
  const current = await findBenchmark(ctx, slug);
  const { rules, admission, runTracks, ...planned } = await planSettings(ctx, slug, current, request);
  const { versions, missing } = await versionsOf(ctx, request);
  refuseUnscorable(slug, rules, versions);

  const before = new Map(current?.edition.tasks.map((task) => [task.slug, task]));
  const removed = [...before.keys()].filter((slug) => !versions.some((version) => version.slug === slug));
  if (current) refuseSubset(current, removed, request);
  const tracks = await planTracks(ctx, current, planned.tracks);

  const newEdition = !pinsAlready(current?.edition, rules, versions);
  const payer = { named: request.lab, currentId: current?.judgeLabId ?? null, newEdition };
  const specs = versions.map(({ spec }) => spec);
  const judging = await planJudging(ctx, user, specs, payer);
  const settings = { ...planned.settings, judgeLabId: judging?.lab.id ?? payer.currentId };
  const newSettings = !current || !isDeepStrictEqual({ ...current, ...settings }, current);

  const newRules = await isNewAdmission(ctx, current, admission);

  const report: Omit<PushReport, "affected"> = {
    benchmark: {
      ...{ slug, name: settings.name, created: !current },
      edition: (current?.edition.number ?? 0) + Number(newEdition),
    },
    changed: newEdition || newSettings || newRules || tracks.written.length + tracks.removed.length > 0,
    tasks: versions.map((version) => ({
      ...{ slug: version.slug, version: version.hash },
      change: changeOf(version, before.get(version.slug)),
    })),
    ...{ removed, missing, tracks: runTracks, judging },
    notices: judging?.warnings ?? [],
  };
  return { current, rules, admission, versions, tracks, settings, newEdition, newSettings, report };
}

export type PushPlan = Awaited<ReturnType<typeof planPush>>;
