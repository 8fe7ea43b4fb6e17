import type { Account } from "@/lib/contracts/api/trajectories";
import type { AccountKind, StepLink, StepSource } from "@/lib/contracts/atif";

export const SOURCES: Record<StepSource, string> = { system: "System", user: "User", agent: "Agent" };

export const LINKS: Record<StepLink["kind"], string> = {
  repeats: "Answers the same request as",
  follows: "Goes on from",
  quotes: "The prompt that begins here quotes",
  delegated: "A sub-agent, started by",
};

export const ORIGINS: Record<AccountKind, string> = {
  gateway:
    "Recorded by the gateway, from the model calls that passed through it. Prompts and tool results are as the agent sent them.",
  agent: "The agent’s own account, from the trajectory.json that it left. Nothing in it has been checked.",
};

export const STEP_MEANINGS = {
  copied: "The agent sent this as history. It did not happen at this point, and cost nothing here.",
  cutOff: "The reply ended early. This is as much of it as arrived.",
  estimated: "The provider never said what the call used, so it is charged at what was reserved for it.",
  conversations:
    "Calls that share a history. Sub-agents, side questions and a context that starts afresh each have their own.",
};

export function accountName({ kind, attempt }: Account, all: Account[]): string {
  if (kind === "gateway") return "Gateway’s record";
  return `Agent’s own account${all.filter(({ kind }) => kind === "agent").length > 1 ? `, attempt ${attempt}` : ""}`;
}
