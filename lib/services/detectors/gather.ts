import { isRefusal } from "@/lib/contracts/errors";
import type { Coverage, ScanSource } from "@/lib/contracts/flags";
import type { Context } from "../context";
import type { Dossier } from "./rules/dossier";
import { readAgentSource } from "./sources/agent";
import { readFacts } from "./sources/facts";
import { readLogSource } from "./sources/logs";
import type { Reading } from "./sources/source";
import { readTrajectory } from "./sources/trajectory";
import { readWorkspace } from "./sources/workspace";

const READERS = [
  ["workspace", readWorkspace],
  ["trajectory", readTrajectory],
  ["logs", readLogSource],
  ["agent", readAgentSource],
] as const;

/** Reads what the portal stores of a run. */
export async function gatherDossier(ctx: Context, runId: string, signal?: AbortSignal) {
  const { subject, facts } = await readFacts(ctx, runId);
  const coverage: Coverage[] = [];
  let dossier: Dossier = {
    ...facts,
    instruction: "",
    guarded: [],
    tampered: [],
    wholeTrajectory: false,
    passages: [],
  };
  for (const [source, read] of READERS) {
    signal?.throwIfAborted();
    const reading = await read(ctx, subject).catch((error: unknown) => failure(error));
    const { examined, note, passages, ...more } = reading;
    coverage.push({ source, examined, note });
    dossier = { ...dossier, ...more, passages: [...dossier.passages, ...passages] };
  }
  const known = (source: ScanSource, value: unknown) =>
    coverage.push({ source, examined: value === null ? "absent" : "whole", note: null });
  known("usage", facts.effort.usedSec);
  known("grade", facts.results);
  return { dossier, coverage };

  /** One source that cannot be read must not keep the detectors from the others. */
  function failure(error: unknown): Reading {
    signal?.throwIfAborted();
    if (!isRefusal(error))
      ctx.log.warn({ err: error, runId }, "The detectors could not read a part of a run");
    const note = isRefusal(error) ? error.message : "The portal's log says why.";
    return { examined: "failed", note, passages: [] };
  }
}
