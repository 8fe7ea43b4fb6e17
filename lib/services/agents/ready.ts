import {
  describeReadyAgent,
  READY_SLUGS,
  readReadyAgent,
  type ModelChoice,
} from "@/lib/formats/ready-agents";
import type { Context } from "../context";

export const listReadyAgents = ({ policy }: Context) =>
  Promise.all(READY_SLUGS.map((slug) => describeReadyAgent(policy.agentsDir, slug)));

export const readyAgentFiles = ({ policy }: Context, slug: string, choice: ModelChoice) =>
  readReadyAgent(policy.agentsDir, slug, choice);
