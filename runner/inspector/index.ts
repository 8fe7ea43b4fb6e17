import { mkdir } from "node:fs/promises";
import path from "node:path";
import { dossierSchema, type Inspector } from "@/lib/contracts/inspection";
import { announceStart, type Performance } from "../attempt/performance";
import type { AttemptVerdict } from "../attempt/verdict";
import { AgentFolder } from "../files/folder-view";
import { withDesk } from "../graders/desk";
import { examine } from "./examine";

const DONE: AttemptVerdict = { status: "graded", results: {} };

/** An attempt that only has a model read what another run left. Nothing of that run's is executed. */
export async function inspect(
  performance: Performance,
  { model, budgetUsd }: Inspector,
  workspace: string,
): Promise<AttemptVerdict> {
  const { transfers, findings, logs, dir } = performance;
  await announceStart(performance);
  if ((await findings.of("inspection")).size > 0) return DONE;

  const folder = path.join(dir, "workspace");
  await mkdir(folder);
  await transfers.fetch("workspace", workspace, folder);
  const view = await AgentFolder.of(folder);
  const dossier = await transfers.ask("dossier", null, dossierSchema);
  const outcome = await withDesk(performance, { budget_usd: budgetUsd, parallel: 1 }, (desk) =>
    examine(desk, model, dossier, view),
  );
  // The desk has tried again already, and no score waits for this, so it is not held for a maintainer.
  if (!outcome.ok) return { status: "failed", detail: outcome.detail };
  await findings.add(outcome.finding);
  logs.note(`The model ${model}, as inspector, says ${outcome.finding.verdict}.`, "grader");
  return DONE;
}
