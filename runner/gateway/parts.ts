import type { Clock } from "../clock";
import type { Budget } from "./budget";
import type { CountedPrompts } from "./counted-prompts";
import type { Holds } from "./holds";
import type { Journal } from "./journal";
import type { Keys } from "./keys";
import type { GatewayOptions } from "./options";
import type { Upstream } from "./upstream";

/** What all the calls of one attempt share. */
export interface Parts {
  options: GatewayOptions;
  clock: Clock;
  budget: Budget;
  journal: Journal;
  keys: Keys;
  holds: Holds;
  upstream: Upstream;
  counted: CountedPrompts;
  /** Writes a line in the run's log, unless it is there already. */
  noteOnce(line: string): void;
}
