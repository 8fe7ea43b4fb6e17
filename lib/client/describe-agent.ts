import { counted } from "@/lib/contracts/amounts";
import type { SubmissionCheck } from "@/lib/contracts/api/submitting";

export interface AgentFact {
  name: string;
  lines: string[];
  /** It is to be shown exactly, as a command or an address is. */
  exact?: true;
}

const dollars = (usd: number) =>
  `$${usd.toLocaleString("en-US", { minimumFractionDigits: Number.isInteger(usd) ? 0 : 2, maximumFractionDigits: 4 })}`;

/** How a checked agent runs, what it is given and what it can cost, for the form and the command line alike. */
export function describeAgent({
  manifest,
  grant,
  track,
  runCount,
  maxCostUsd,
}: SubmissionCheck): AgentFact[] {
  const { source, image, setup, command, resume, model } = manifest;
  const exact = (name: string, text: string | undefined): AgentFact => ({
    name,
    lines: text ? [text] : [],
    exact: true,
  });
  const models = (grant?.models ?? []).map(
    ({ id, price }) =>
      `${id}, at ${dollars(price.input)} in and ${dollars(price.output)} out for a million tokens`,
  );
  const metered = models.length > 0;
  const cap = `${dollars(track.limits.budgetUsd)} a run, so at most ${dollars(maxCostUsd)} for ${counted(runCount, "run")}`;
  return [
    exact("Repository", source?.git),
    exact("Commit", source?.commit),
    exact("Folder", source?.folder),
    exact("Image", image),
    exact("Set-up", setup),
    exact("Command", command),
    exact("Resume", resume),
    {
      name: models.length > 1 ? "Models" : "Model",
      lines: metered || !model ? models : [`${model}, as a label only`],
    },
    {
      name: "Keys",
      lines: Object.entries(grant?.keys ?? {}).map(
        ([provider, secret]) => `${secret}, for ${provider}. The agent never sees it`,
      ),
    },
    {
      name: "Variables",
      lines: grant?.variables.length ? [`${grant.variables.join(", ")}. The agent can read these`] : [],
    },
    { name: "Cap", lines: metered ? [cap] : [] },
  ].filter(({ lines }) => lines.length > 0);
}
