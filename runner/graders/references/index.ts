import type { ReferencesFinding } from "@/lib/contracts/graders/review";
import type { RunnerSettings } from "@/lib/env";
import type { RunnerClock } from "../../clock";
import { AgentFolder } from "../../files/folder-view";
import { oneLine } from "../../text";
import { gatherReferences, type CitingPaper } from "./gather";
import { ServiceLine } from "./line";
import { SERVICES } from "./services";
import { type Ask, type CheckedReference, checkReference } from "./verdict";

const MAX_LOOK_UP_MS = 15 * 60_000;

interface Checking {
  paper: CitingPaper;
  workspace: string;
  settings: Pick<RunnerSettings, "references">;
  clock: RunnerClock;
  signal: AbortSignal;
}

function asker({ settings, clock, signal }: Checking): Ask {
  const { services, contact, scholarKey } = settings.references;
  const lines = new Map(
    [...services].map(([name, base]) => {
      const headers: Record<string, string> =
        name === "semantic-scholar" && scholarKey ? { "x-api-key": scholarKey } : {};
      return [name, new ServiceLine({ base, gapMs: SERVICES[name].gapMs, headers, contact, clock, signal })];
    }),
  );
  const deadline = clock.now().getTime() + MAX_LOOK_UP_MS;
  return async (service, question) => {
    if (clock.now().getTime() > deadline) return { trouble: "the time for this paper's look-ups ran out" };
    return lines.get(service)?.ask(question) ?? { trouble: "this runner is not set to use it" };
  };
}

const unchecked = (detail: string): CheckedReference => ({ verdict: "unchecked", detail, url: null });

/** Looks up each of a paper's references. A service's trouble never rejects it, and never counts against one. */
export async function checkReferences(checking: Checking): Promise<ReferencesFinding> {
  const { total, cited } = await gatherReferences(checking.paper, await AgentFolder.of(checking.workspace));
  const off =
    checking.settings.references.services.size === 0 ? "This runner is not set to look references up." : null;
  const ask = asker(checking);
  const references: ReferencesFinding["references"] = [];
  for (const each of cited) {
    const problem = each.problem ?? off;
    const { verdict, detail, url } = problem ? unchecked(problem) : await checkReference(each, ask);
    // A long list of authors must not crowd out the title.
    const text =
      each.text.length > 500 && each.title ? `${each.authors.slice(0, 80)}… ${each.title}` : each.text;
    references.push({ cited: oneLine(text, 500), verdict, detail: oneLine(detail, 500), url });
  }
  return { kind: "references", key: "", total, references };
}
