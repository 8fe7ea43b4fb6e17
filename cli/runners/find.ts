import type { RunnerView } from "@/lib/contracts/api/runners";
import { Refusal } from "@/lib/contracts/errors";
import { quote } from "@/lib/formats/wording";
import type { Portal } from "../portal/connect";
import { everyItem } from "../portal/pages";

export const fetchRunners = ({ api }: Portal) => everyItem((query) => api("GET /runners", { query }));

export async function findRunner(portal: Portal, nameOrId: string): Promise<RunnerView> {
  const runners = await fetchRunners(portal);
  const runner = runners.find(({ id }) => id === nameOrId) ?? runners.find(({ name }) => name === nameOrId);
  if (runner) return runner;
  throw new Refusal("not-found", `There is no runner ${quote(nameOrId)}. \`assay runner-list\` names them.`);
}
