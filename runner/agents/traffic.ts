import type { ConnectionOutcome } from "../network/proxy";
import { hostAndPort } from "../network/rules";

const MAX_KEPT = 100;

/** What the proxy saw of a job's requests, as far as it bears on whose fault a failure is. */
export class Traffic {
  /** Each as host:port. */
  readonly reached = new Set<string>();
  readonly refusals = new Set<string>();
  /** The first sign that a host was down. */
  outage: string | null = null;

  readonly record = ({ outcome, status = 0, reason = "", ...place }: ConnectionOutcome): void => {
    if (outcome === "unreachable") this.outage ??= reason;
    else if (outcome === "refused") keep(this.refusals, reason);
    else keep(this.reached, hostAndPort(place));
    if (isOutageStatus(status)) this.outage ??= `${hostAndPort(place)} answered ${status}.`;
  };
}

export const isOutageStatus = (status: number) => status === 429 || status >= 500;

const keep = (set: Set<string>, item: string) => set.size < MAX_KEPT && set.add(item);
