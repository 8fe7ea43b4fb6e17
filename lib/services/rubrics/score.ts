import type { RubricReport } from "@/lib/contracts/api/rubrics";
import { reportOnRubric } from "@/lib/formats/rubric";

/** Open to everyone: it reads and stores nothing of the portal's. */
export function scoreSentRubric(tree: unknown, { codeDev }: { codeDev: boolean }): RubricReport {
  return reportOnRubric(tree, "The request's body", codeDev);
}
