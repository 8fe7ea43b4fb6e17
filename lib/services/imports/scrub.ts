import type { ImportRequest } from "@/lib/contracts/api/imports";
import { scrubReferences, scrubResults } from "@/lib/formats/results/scrub";

/** Our own clients have done this already, but anyone can call the API. */
export function scrubRequest(sent: ImportRequest): { request: ImportRequest; notices: string[] } {
  const { results, notices } = scrubResults(sent.results);
  const references = sent.create?.references && scrubReferences(sent.create.references);
  return { request: { ...sent, results, create: sent.create && { ...sent.create, references } }, notices };
}
