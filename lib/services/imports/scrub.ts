import type { ImportRequest } from "@/lib/contracts/api/imports";
import { scrubResults } from "@/lib/formats/results/scrub";
import { withoutSecrets } from "@/lib/formats/results/secrets";

const optional = (name: string | null) => name && withoutSecrets(name);

/** Our own clients have done this already, but anyone can call the API. */
export function scrubRequest(sent: ImportRequest): { request: ImportRequest; notices: string[] } {
  const { results, notices } = scrubResults(sent.results);
  const references = sent.create?.references?.map(({ task, subtask, metric, ...row }) => ({
    ...row,
    ...{ task: withoutSecrets(task), subtask: optional(subtask), metric: optional(metric) },
  }));
  return { request: { ...sent, results, create: sent.create && { ...sent.create, references } }, notices };
}
