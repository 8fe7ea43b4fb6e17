import type { ImportRequest } from "@/lib/contracts/api/imports";
import { Refusal } from "@/lib/contracts/errors";
import { scrubReferences, scrubResults } from "@/lib/formats/results/scrub";
import { withoutSecrets } from "@/lib/formats/results/secrets";

/** Our own clients have done this already, but anyone can call the API. */
export function scrubRequest(sent: ImportRequest): { request: ImportRequest; notices: string[] } {
  if (sent.source !== undefined && withoutSecrets(sent.source) !== sent.source) {
    throw new Refusal(
      "invalid",
      "The source seems to hold a key or a home folder, and everyone will see it. Give an address without one.",
    );
  }
  const { results, notices } = scrubResults(sent.results);
  const references = sent.create?.references && scrubReferences(sent.create.references);
  return { request: { ...sent, results, create: sent.create && { ...sent.create, references } }, notices };
}
