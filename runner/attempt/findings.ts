import { type Finding, type FindingKind, type FindingOf, findingsPageSchema } from "@/lib/contracts/findings";
import type { Reporter } from "../portal/reporter";
import type { Transfers } from "../portal/transfers";
import { type Scrubber, scrubJson } from "../scrub";

/** The run's findings: this attempt's, those from before a restart of the runner, and those of earlier attempts. */
export class Findings {
  constructor(
    private readonly reporter: Reporter,
    private readonly transfers: Transfers,
    private readonly scrubber: Scrubber,
  ) {}

  /** Resolves once it is on disk. It throws for one that its schema refuses, so cut texts to size first. */
  async add(finding: Finding): Promise<void> {
    await this.reporter.emit("run.found", { finding: scrubJson(finding, this.scrubber) });
  }

  /** The newest for each key. */
  async of<Kind extends FindingKind>(kind: Kind): Promise<Map<string, FindingOf<Kind>>> {
    const found: Finding[] = [];
    for (let after: number | null = 0; after !== null;) {
      const page: { findings: Finding[]; next: number | null } = await this.transfers.ask(
        "findings",
        { kind, after },
        findingsPageSchema,
      );
      found.push(...page.findings);
      after = page.next;
    }
    // These may not have reached the portal yet.
    found.push(...this.reporter.progress.findings.filter((finding) => finding.kind === kind));
    return new Map(found.map((finding) => [finding.key, finding as FindingOf<Kind>]));
  }
}
