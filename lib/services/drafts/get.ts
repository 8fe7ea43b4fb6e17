import type { DraftState, DraftView } from "@/lib/contracts/api/drafts";
import { problemsOfTask } from "@/lib/scoring";
import type { Actor } from "../actor";
import { loadBenchmark, type Benchmark } from "../benchmarks/load";
import { checkOf } from "../checks/get";
import type { Context } from "../context";
import { isProposal, openDraft, whyNotEditable, type Draft } from "./access";
import { pinnedHash } from "./versions";

async function checkStateOf(ctx: Context, draft: Draft): Promise<DraftView["check"]> {
  if (isProposal(draft)) return null;
  return (await checkOf(ctx, draft.benchmarkId, draft.slug, draft.hash))?.state ?? null;
}

export function unpublishedState({ stage }: Draft, check: DraftView["check"]): DraftState {
  if (stage === "proposed" || stage === "declined") return stage;
  return check === "passed" ? "checked" : "draft";
}

export const scoringProblems = ({ slug, spec }: Draft, { edition }: Benchmark) =>
  problemsOfTask({ slug, subtasks: spec.subtasks }, edition.rules);

function problemsOf(draft: Draft, benchmark: Benchmark): string[] {
  const isPinned = draft.hash === pinnedHash(benchmark, draft.slug);
  return [
    ...scoringProblems(draft, benchmark),
    ...(isPinned ? ["It does not differ from the published version."] : []),
  ];
}

export async function getDraft(ctx: Context, actor: Actor, id: string): Promise<DraftView> {
  const opened = await openDraft(ctx, actor, id);
  const { draft } = opened;
  const { slug, hash, spec, files, fileCount, lab, note, reason, correction } = draft;
  const benchmark = await loadBenchmark(ctx, draft.benchmark.slug);
  const published = pinnedHash(benchmark, slug);
  const check = await checkStateOf(ctx, draft);
  const applied = correction === "applied";
  const settled = published ? "published" : "retired";
  return {
    ...{ id, benchmark: draft.benchmark, task: slug, hash, spec, files, fileCount, check, published },
    state: applied ? settled : unpublishedState(draft, check),
    editable: whyNotEditable(opened) === null,
    problems: applied ? [] : problemsOf(draft, benchmark),
    outdated: !applied && published !== null && published !== draft.basedOn,
    correctionId: correction === "discarded" ? null : draft.correctionId,
    proposal: lab && { lab, note, reason },
    createdAt: draft.createdAt.toISOString(),
    updatedAt: draft.updatedAt.toISOString(),
  };
}
