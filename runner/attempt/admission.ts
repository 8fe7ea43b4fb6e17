import type { RunRequest, SandboxName } from "@/lib/contracts/protocol";

export interface AdmissionPolicy {
  sandbox: SandboxName;
  trusted: readonly string[];
  advice: string | null;
}

/** Why this runner will not touch a request, or null if it will. Nothing has been fetched at this point. */
export function whyRefused(
  request: RunRequest,
  { sandbox, trusted, advice }: AdmissionPolicy,
): string | null {
  if (sandbox !== "none") return null;
  const refusal = (what: string) => `This runner has no sandbox, and ${what}. ${advice ?? ""}`.trim();
  if (request.sandboxed) return refusal("the run needs one");
  if (request.limits.gpus > 0) return refusal("cannot keep a GPU for one run");
  if (!trusted.includes(request.agent)) return refusal("the agent is not one that it trusts");
  if (!trusted.includes(request.taskVersion)) return refusal("the task is not one that it trusts");
  return null;
}
