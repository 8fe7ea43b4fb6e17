import { isSource } from "@/lib/formats/file-kinds";
import type { Context } from "../../context";
import { borrowBundle, type Candidate, isFile, ownLeaves, readFiles } from "./files";
import { absent, coverageOf, type Reading, SCAN_LIMITS, type Subject } from "./source";

export async function readAgent(ctx: Context, { agentHash, fromGit }: Subject): Promise<Reading> {
  if (fromGit || agentHash === null)
    return absent("They are in a git repository, which only a runner fetches.");
  const { root, contents, giveBack } = await borrowBundle(ctx, agentHash);
  try {
    const code = [...ownLeaves(root)].flatMap(([path, file]): Candidate[] =>
      isFile(file) && isSource(path) ? [{ place: { kind: "agent", path }, contents, file }] : [],
    );
    const { passages, gaps } = await readFiles(code, SCAN_LIMITS.agentBytes);
    return { ...coverageOf(gaps), passages };
  } finally {
    giveBack();
  }
}
