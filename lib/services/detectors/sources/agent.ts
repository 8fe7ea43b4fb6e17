import { isSource } from "@/lib/formats/file-kinds";
import type { Context } from "../../context";
import { borrowBundle, filesOf, readCandidates } from "./files";
import { absent, coverageOf, type Reading, SCAN_LIMITS, type ScanSubject } from "./source";

export async function readAgentSource(ctx: Context, { agentHash, fromGit }: ScanSubject): Promise<Reading> {
  if (fromGit || agentHash === null)
    return absent("They are in a git repository, which only a runner fetches.");
  const { giveBack, ...bundle } = await borrowBundle(ctx, agentHash);
  try {
    const code = filesOf(bundle, (path) => isSource(path) && { kind: "agent", path });
    const { passages, gaps } = await readCandidates(code, SCAN_LIMITS.agentBytes);
    return { ...coverageOf(gaps), passages };
  } finally {
    giveBack();
  }
}
