import type { RunnerClock } from "../clock";
import type { SpendingGuard } from "./budget";
import type { CountedPrompts } from "./counted-prompts";
import type { Holds } from "./holds";
import type { CallJournal } from "./journal";
import type { ProviderKeys } from "./keys";
import type { GatewayOptions } from "./options";
import type { Upstream } from "./upstream";

/** What all the calls of one attempt share. */
export interface Parts {
  options: GatewayOptions;
  clock: RunnerClock;
  budget: SpendingGuard;
  journal: CallJournal;
  keys: ProviderKeys;
  holds: Holds;
  upstream: Upstream;
  counted: CountedPrompts;
  /** Writes a line in the run's log, unless it is there already. */
  noteOnce(line: string): void;
}
