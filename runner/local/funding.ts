import type { AgentManifest } from "@/lib/contracts/agent";
import { Refusal } from "@/lib/contracts/errors";
import { asksModels, type Grader, modelsOf } from "@/lib/contracts/graders";
import { allowanceRequestSchema, type Grant } from "@/lib/contracts/grant";
import type { Limits } from "@/lib/contracts/limits";
import { type Price, toUsd } from "@/lib/contracts/models";
import { MIN_SECRET_CHARS, usualKeyName } from "@/lib/contracts/secrets";
import type { RunnerSettings } from "@/lib/env";
import { localSecrets } from "@/lib/env/local";
import { asksForGateway, isFree, wishesOf } from "@/lib/formats/grant";
import { ownAllowance, ownJudges, ownPrice } from "../graders/desk/own";
import type { Answers } from "./portal";
import type { EventTally } from "./tally";

export interface FundingChoice {
  /** The variables that the agent may be given. Its agent.toml alone must not reach into the environment. */
  secrets?: string[];
  prices?: Record<string, Price>;
  /** In place of the process's environment. */
  variables?: Record<string, string | undefined>;
}

export interface Funding {
  grant: Grant | undefined;
  /** What a portal would answer an attempt, after earlier ones have spent this. */
  answers(spentNanoUsd: EventTally["spentNanoUsd"]): Answers;
}

interface Needs extends FundingChoice {
  manifest: AgentManifest;
  grader: Grader | undefined;
  limits: Limits;
  settings: Pick<RunnerSettings, "upstreams">;
}

const refuse = (message: string) => new Refusal("invalid", message);

const allowing = (budgetUsd: number) => (request: unknown) =>
  ownAllowance(Math.max(0, budgetUsd))(allowanceRequestSchema.parse(request));

function grantFor({ manifest, limits, ...choice }: Needs, access: Parameters<typeof ownPrice>[2]) {
  const { named, keys, variables, used } = wishesOf(manifest);
  const withheld = variables.find((name) => !choice.secrets?.includes(name));
  if (withheld) throw refuse(`The agent asks to read your ${withheld}. To let it, add --secret ${withheld}.`);
  const secrets = localSecrets(used, choice.variables);
  const missing = used.find((name) => (secrets[name]?.length ?? 0) < MIN_SECRET_CHARS);
  if (missing)
    throw refuse(`The agent needs ${missing}. Set that variable, to ${MIN_SECRET_CHARS} characters or more.`);

  const asked = limits.budgetUsd > 0 || asksForGateway(manifest) ? named : [];
  const models = asked.map((id) => ownPrice(id, choice.prices, access));
  const paid = models.find((model) => !isFree(model));
  if (paid && limits.budgetUsd === 0)
    throw refuse(`This run has no budget, so ${paid.id} could never be called. Give --budget or --track.`);
  const needed = models.length > 0 || variables.length > 0;
  return { grant: needed ? { models, keys: Object.fromEntries(keys), variables } : undefined, secrets };
}

/** Refuses, before anything runs, an agent or a judge whose model could not be asked. */
export function fund(needs: Needs): Funding {
  const { grader, limits, prices, variables, settings } = needs;
  const keyOf = (provider: string) => Object.values(localSecrets([usualKeyName(provider)], variables))[0];
  const access = { upstreams: settings.upstreams, keyOf };
  const { grant, secrets } = grantFor(needs, access);
  const judges = ownJudges(modelsOf(grader), prices, access);
  const judgingUsd = asksModels(grader) ? grader.budget_usd : 0;
  return {
    grant,
    answers: (spent) => ({
      secrets: () => ({ secrets }),
      allowance: allowing(limits.budgetUsd - toUsd(spent.agent)),
      judges: () => judges,
      "judge-allowance": allowing(judgingUsd - toUsd(spent.judges)),
    }),
  };
}
