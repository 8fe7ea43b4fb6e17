import { lookup } from "node:dns/promises";
import { Turns } from "../turns";

const TURN_TIMEOUT_MS = 30_000;

export type Resolve = (host: string) => Promise<{ address: string; family: number }[]>;

export const systemResolve: Resolve = (host) => lookup(host, { all: true });

/** Node looks up two names at a time. Jobs share one of them, so that the portal's and the providers' never wait. */
const allJobs = new Turns();

/** One job's look-ups. Jobs take turns, and connections that want the same name share its answer. */
export function takingTurns(resolve: Resolve): Resolve {
  const thisJob = new Turns();
  const pending = new Map<string, ReturnType<Resolve>>();
  const ask = (host: string) => {
    const signal = AbortSignal.timeout(TURN_TIMEOUT_MS);
    return thisJob.take(() => allJobs.take(() => resolve(host), signal), signal);
  };
  return (host) => {
    const answer = pending.get(host) ?? ask(host).finally(() => pending.delete(host));
    pending.set(host, answer);
    return answer;
  };
}
