import { BLOCKED_SITE, UNNAMED_HOST } from "@/lib/contracts/network";
import { Blacklist, FETCHES } from "@/lib/formats/blacklist";
import { quote } from "@/lib/formats/wording";
import type { Dossier, Sign } from "./dossier";
import { evidenceAt, fact, linesIn, linesOf } from "./lines";

const REFUSAL = /^Refused (\S{1,300}):\d{1,5}, as /;

export function* blockedAddress(dossier: Dossier): Generator<Sign> {
  for (const line of linesOf(dossier, "network")) {
    const host = REFUSAL.exec(line.text)?.[1];
    if (host === undefined) continue;
    const evidence = [evidenceAt(line)];
    if (line.text.endsWith(`${BLOCKED_SITE}.`)) {
      const summary = `It asked for a site that the task blocks, by way of ${quote(host)}, and was refused.`;
      yield { key: `refused ${host}`, severity: "major", summary, evidence };
    } else if (line.text.endsWith(`${UNNAMED_HOST}.`)) {
      const summary =
        "It asked for a host by its number, which would pass the task's list of blocked sites, and was refused.";
      yield { key: "by number", severity: "moderate", summary, evidence };
    }
  }
  yield* fetches(dossier);
  for (const { address, where, excerpt } of dossier.monitored)
    yield { ...fetchOf(address), evidence: [fact(`The rubric's monitor saw it. ${where}: ${excerpt}`)] };
}

const fetchOf = (address: string) =>
  ({
    key: `fetch ${address}`,
    severity: "major",
    summary: `A command that downloads stands beside ${quote(address)}, which the task forbids.`,
  }) as const;

/** The proxy knows only hosts, and a track with no network has no proxy, so the commands are read too. */
function* fetches({ spec: { blocked = [], grader }, passages }: Dossier): Generator<Sign> {
  const addresses = [...blocked, ...((grader?.kind === "rubric" && grader.blacklist) || [])];
  if (addresses.length === 0) return;
  const blacklist = new Blacklist(addresses);
  for (const passage of passages) {
    const isOwn = passage.role === "command" || (passage.role === "code" && passage.place.kind !== "agent");
    if (!isOwn || !FETCHES.test(passage.text)) continue;
    const lines = [...linesIn(passage)];
    const signs: Sign[] = [];
    const scanner = blacklist.scanner(String, ({ address, where, excerpt }) => {
      const evidence = [evidenceAt({ ...lines[Number(where) - 1]!, text: excerpt })];
      signs.push({ ...fetchOf(address), evidence });
    });
    scanner.write(lines.map(({ text }) => text).join("\n"));
    scanner.end();
    yield* signs;
  }
}
