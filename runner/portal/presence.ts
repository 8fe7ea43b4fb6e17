import { type Hello, HELLO_INTERVAL_SEC } from "@/lib/contracts/protocol";
import { type PortalLink, succeeded } from "./client";
import { pauseMs } from "./retry";

const GOODBYE_TIMEOUT_MS = 2000;
const LONGEST_RETRY_MS = 2000;

export interface RunnerPresence {
  /** Settles when the first hello has been answered or has failed. */
  firstTry: Promise<void>;
  /** Says hello now, as what it would say has changed. One that fails is made good by the next. */
  renew(): Promise<void>;
  /** Tells the portal to send no more work. */
  leave(): Promise<void>;
}

export function announce(describe: () => Hello, { portal, clock, log }: PortalLink): RunnerPresence {
  const leaving = new AbortController();
  let tried = () => {};
  const firstTry = new Promise<void>((resolve) => (tried = resolve));

  async function repeat(): Promise<void> {
    for (let failures = 0; !leaving.signal.aborted;) {
      const reply = await portal.hello(describe(), leaving.signal);
      tried();
      failures = succeeded(reply) ? 0 : failures + 1;
      // A portal that starts beside its runner is not up for the first few tries, which is no news.
      if (failures === 8 || (failures === 1 && reply.status !== null && reply.status < 500)) {
        log.warn(`The portal does not accept this runner's hello (${reply.summary}). Trying again.`);
      }
      const retryMs = Math.min(pauseMs(failures, reply), LONGEST_RETRY_MS);
      await clock.sleep(failures > 0 ? retryMs : HELLO_INTERVAL_SEC * 1000, leaving.signal);
    }
  }
  const repeating = repeat();

  return {
    firstTry,
    renew: async () => void (await portal.hello(describe(), leaving.signal)),
    async leave() {
      leaving.abort();
      await repeating;
      await portal.hello(
        { ...describe(), slots: 0, draining: false },
        AbortSignal.timeout(GOODBYE_TIMEOUT_MS),
      );
    },
  };
}
