import path from "node:path";
import type { Mount } from "../sandboxes/sandbox";

export const SOLUTION = "solution";

/** The oracle brings the solution in its own bundle, so no step ever names the task's. */
export const shownToOracle = (agentDir: string): Record<string, Mount> => ({
  ASSAY_SOLUTION: { source: path.join(agentDir, SOLUTION), target: `/${SOLUTION}`, writable: false },
});
