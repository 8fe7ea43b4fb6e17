import type { RunnerView } from "@/lib/contracts/api/runners";
import { Refusal } from "@/lib/contracts/errors";
import { quote } from "@/lib/formats/wording";
import type { Portal } from "../portal/connect";

export async function listRunners({ api }: Portal): Promise<RunnerView[]> {
  const runners: RunnerView[] = [];
  let offset: number | null = 0;
  while (offset !== null) {
    const query: { offset: number } = { offset };
    const page = await api("GET /runners", { query });
    runners.push(...page.items);
    offset = page.nextOffset;
  }
  return runners;
}

export async function findRunner(portal: Portal, nameOrId: string): Promise<RunnerView> {
  const runners = await listRunners(portal);
  const runner = runners.find(({ id }) => id === nameOrId) ?? runners.find(({ name }) => name === nameOrId);
  if (runner) return runner;
  throw new Refusal("not-found", `There is no runner ${quote(nameOrId)}. \`assay runner-list\` names them.`);
}
