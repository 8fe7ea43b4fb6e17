import { existsSync } from "node:fs";
import path from "node:path";
import { SOLUTION } from "@/lib/checks/solution";
import type { RunRequest } from "@/lib/contracts/protocol";
import type { Mount } from "../sandboxes/sandbox";

/** A lab's agent never is, whatever its folders are called: the solution's variables may hold answers. */
export const isOracle = ({ trial }: RunRequest, agentDir: string) =>
  trial === true && existsSync(path.join(agentDir, SOLUTION));

/** The oracle brings the solution in its own bundle, so no step ever names the task's. */
export const shownToOracle = (agentDir: string): Record<string, Mount> => ({
  ASSAY_SOLUTION: { source: path.join(agentDir, SOLUTION), target: `/${SOLUTION}`, writable: false },
});
