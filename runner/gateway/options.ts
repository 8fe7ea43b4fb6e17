import type { Allowance, AllowanceRequest, Grant } from "@/lib/contracts/grant";
import type { ModelCall } from "@/lib/contracts/models";
import type { RunnerClock } from "../clock";
import type { Door } from "../sandboxes/sandbox";
import type { Exchange } from "./exchange";

export interface Trouble {
  reason: string;
  /** Waiting will not mend it: the key is rejected, or has no credit. */
  needsLab: boolean;
  /** It is the portal that does not answer, and not a provider. */
  ours?: true;
}

export interface GatewayOptions {
  grant: Grant;
  /** Each provider's base address, such as https://api.openai.com/v1. */
  upstreams: ReadonlyMap<string, string>;
  /** Each provider's key. `fresh` asks the portal again, as the lab may have replaced one. */
  keys(fresh: boolean): Promise<Record<string, string>>;
  /** Waits through outages. It rejects only when the portal will never answer. */
  allowance(request: AllowanceRequest): Promise<Allowance>;
  /** The run's, over all its attempts. With none, calls are metered and no allowance is drawn. */
  capUsd: number | null;
  /** For this attempt alone. It must survive a restart of the runner. */
  dir: string;
  clock: RunnerClock;
  secondsLeft(): number;
  /** Resolves once the call is safely stored. After a restart a call may be told again, under its sequence. */
  onCall(call: ModelCall): Promise<void>;
  onExchange(exchange: Exchange): void;
  /** Told at each change. Null means that no call is held any more. */
  onTrouble(trouble: Trouble | null): void;
  /** Told once, when a call is refused or its reply is cut short for lack of money. */
  onExhausted(): void;
  note(line: string): void;
}

export interface Gateway {
  door: Door;
  /** They hold the run's token, so they belong in `Job.secrets`. */
  variables: Record<string, string>;
  /** By this attempt, before a restart too. */
  readonly spentNanoUsd: number;
  /** Ends and charges the calls in flight. The allowance is kept, for `settleGateway` to give back. */
  close(): Promise<void>;
}
