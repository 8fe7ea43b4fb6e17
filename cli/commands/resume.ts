import type { Command } from "commander";
import { ApiError } from "@/lib/client/api";
import { Refusal } from "@/lib/contracts/errors";
import { connectWithToken, type Portal } from "../portal/connect";
import { runOrSubmissionArgument, type Located } from "../submissions/locate";
import { runLabel } from "../submissions/wording";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, print, printJson } from "../terminal/output";

export function addResume(program: Command): void {
  program
    .command("resume")
    .summary("Go on with paused runs")
    .description(
      "Go on with a paused run, or with all of a submission's, once the model's key or credit is put right.",
    )
    .addArgument(runOrSubmissionArgument())
    .addOption(jsonOption())
    .addHelpText("after", examples('assay resume "$ID"'))
    .action(async ({ id, portalUrl }: Located, { json }: JsonOption) => {
      const portal = await connectWithToken(portalUrl);
      const resumed = [];
      const runs = await runsAt(portal, id);
      for (const run of runs) {
        try {
          await portal.api("POST /runs/{id}/resume", { params: { id: run.id } });
        } catch (error) {
          // One that still retries by itself must not keep the others paused.
          if (!hasStatus(error, 409) || (run === runs.at(-1) && resumed.length === 0)) throw error;
          notice(`${runLabel(run)}: ${error.message}`);
          continue;
        }
        resumed.push({ id: run.id, task: run.task, number: run.number });
      }
      if (json) await printJson({ resumed });
      else await print(resumed.map((run) => `Resumed ${runLabel(run)}: ${portal.url}/runs/${run.id}`));
    });
}

const hasStatus = (error: unknown, status: number): error is ApiError =>
  error instanceof ApiError && error.status === status;

async function runsAt({ api }: Portal, id: string) {
  try {
    const { runs } = await api("GET /submissions/{id}", { params: { id } });
    const paused = runs.filter(({ status }) => status === "paused");
    if (paused.length === 0) throw new Refusal("conflict", "None of this submission's runs is paused.");
    return paused;
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    return [await api("GET /runs/{id}", { params: { id } })];
  }
}
