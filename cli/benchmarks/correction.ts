import type { Command } from "commander";
import { z } from "zod";
import { applyRequestSchema, type ApplyRequest, type CorrectionView } from "@/lib/contracts/api/corrections";
import { parseBy, parseSlug } from "../arguments";
import { connectWithToken, type Portal } from "../portal/connect";
import { pollingPause, whileFollowing } from "../portal/retry";
import { examples, jsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";
import { correctionTable, describeCorrection } from "./describe-correction";

interface Flags {
  wait?: boolean;
  json?: boolean;
}

export async function reportCorrection(portal: Portal, first: CorrectionView, { wait, json }: Flags) {
  const pause = pollingPause();
  const params = { id: first.id };
  let view = first;
  let told = "";
  while (wait && view.status === "regrading") {
    const { done, total } = view.preview!.regrade;
    const progress = `Regraded ${done} of ${total}`;
    if (progress !== told) notice((told = progress));
    await pause();
    view = await whileFollowing(() => portal.api("GET /corrections/{id}", { params }));
  }
  await printResult(json, view, describeCorrection(view, portal.url));
}

const asking =
  (route: "GET /corrections/{id}" | "POST /corrections/{id}/regrade" | "POST /corrections/{id}/discard") =>
  async (id: string, flags: Flags) => {
    const portal = await connectWithToken();
    await reportCorrection(portal, await portal.api(route, { params: { id } }), flags);
  };

async function apply(id: string, { preview, note, json }: Flags & { preview: string; note: string }) {
  const portal = await connectWithToken();
  const body: ApplyRequest = { token: preview, note };
  await reportCorrection(portal, await portal.api("POST /corrections/{id}/apply", { params: { id }, body }), {
    json,
  });
}

async function list({ benchmark, all, json }: Flags & { benchmark?: string; all?: boolean }) {
  const portal = await connectWithToken();
  const page = await portal.api("GET /corrections", {
    query: { benchmark, state: all ? undefined : "open", limit: 200 },
  });
  if (page.nextOffset !== null) notice("Only the newest 200 are shown.");
  await printResult(json, page, correctionTable(page.items));
}

export const WAIT_HELP = "wait until its regrade has ended";

export function addCorrection(benchmark: Command): void {
  const correction = benchmark
    .command("correction")
    .description("Preview and apply what `push --propose` or the portal's pages have proposed")
    .addHelpText(
      "after",
      examples(
        "assay benchmark push ./my-benchmark --propose --wait",
        'assay benchmark correction apply "$ID" --preview "$TOKEN" --note "The grader counted ties as wins."',
      ),
    );
  const onOne = (name: string, description: string, exampleTail = "") =>
    correction
      .command(name)
      .description(description)
      .argument("<id>", "the correction", parseBy(z.uuid("must be an id that `correction list` shows")))
      .addOption(jsonOption())
      .addHelpText("after", examples(`assay benchmark correction ${name} "$ID" ${exampleTail}`.trim()));

  correction
    .command("list")
    .description("List the open corrections")
    .option("--benchmark <slug>", "only this benchmark's", parseSlug)
    .option("--all", "the applied and discarded ones too")
    .addHelpText("after", examples("assay benchmark correction list --benchmark starter"))
    .addOption(jsonOption())
    .action(list);
  onOne("show", "Show the runs affected, the cost, and how ranks move")
    .option("--wait", WAIT_HELP)
    .action(asking("GET /corrections/{id}"));
  onOne("regrade", "Start a regrade that takes GPUs or pays judges", "--wait")
    .option("--wait", WAIT_HELP)
    .action(asking("POST /corrections/{id}/regrade"));
  const { token, note } = applyRequestSchema.shape;
  onOne("apply", "Apply it to all entries at once", '--preview "$TOKEN" --note "Ties were counted as wins."')
    .requiredOption("--preview <token>", "the token of the preview that you saw", parseBy(token))
    .requiredOption("--note <text>", "what changed and why, shown with the board", parseBy(note))
    .action(apply);
  onOne("discard", "Give it up, and stop its regrades").action(asking("POST /corrections/{id}/discard"));
}
