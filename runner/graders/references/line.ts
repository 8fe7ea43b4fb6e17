import { LRUCache } from "lru-cache";
import { MB } from "@/lib/contracts/amounts";
import { messageOf } from "@/lib/contracts/errors";
import { version } from "../../../package.json";
import type { RunnerClock } from "../../clock";
import { Turns } from "../../turns";
import type { Work } from "./match";

const TRIES = 3;
const TIMEOUT_MS = 30_000;
const BACK_OFF_MS = 5000;
const LONGEST_WAIT_MS = 60_000;
const MAX_REPLY_BYTES = 4 * MB;
/** After this many questions in a row go unanswered, the paper's other references do not wait for the service. */
const PATIENCE = 3;

export interface LookupQuestion {
  path: string;
  query: Record<string, string>;
  /** It throws for a reply that says neither what the service has nor that it has nothing. */
  read(status: number, body: string): Work[];
}

export type LookupAnswer = { works: Work[] } | { trouble: string };

/** The services limit each address, so all of a runner's attempts share one queue for each. */
const queues = new Map<string, { turns: Turns; freeAt: number }>();
/** arXiv asks not to be put the same question twice in a day. */
const answers = new LRUCache<string, Work[]>({ max: 5000, ttl: 86_400_000 });

async function textOf(reply: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (reply.body ?? []) as AsyncIterable<Uint8Array>) {
    if ((bytes += chunk.length) > MAX_REPLY_BYTES) throw new Error("its reply is too large");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Crossref's way to say how often it may be asked. */
function askedGapMs(headers: Headers): number {
  const seconds = parseFloat(headers.get("x-rate-limit-interval") ?? "");
  return (1000 * seconds) / Number(headers.get("x-rate-limit-limit")) || 0;
}

interface LineOptions {
  base: string;
  /** The least time between the end of one request and the start of the next. */
  gapMs: number;
  headers: Record<string, string>;
  contact: string | null;
  clock: RunnerClock;
  signal: AbortSignal;
}

/** One paper's requests to one service: one at a time, and no faster than it allows. */
export class ServiceLine {
  #failures: string[] = [];

  constructor(private readonly options: LineOptions) {}

  /** It rejects only when the work is ended from outside. */
  async ask(question: LookupQuestion): Promise<LookupAnswer> {
    const { base, signal } = this.options;
    const url = `${base}${question.path}?${new URLSearchParams(question.query).toString()}`;
    const known = answers.get(url);
    if (known) return { works: known };
    const givenUp = this.#failures[PATIENCE - 1];
    if (givenUp) return { trouble: givenUp };

    const queue = queues.get(base) ?? { turns: new Turns(), freeAt: 0 };
    queues.set(base, queue);
    for (let tries = 1; ; tries++) {
      const answer = await queue.turns.take(() => this.#try(url, question, queue, tries), signal);
      if ("works" in answer) {
        this.#failures = [];
        answers.set(url, answer.works);
        return answer;
      }
      if (answer.mayPass && tries < TRIES) continue;
      this.#failures.push(answer.trouble);
      return { trouble: answer.trouble };
    }
  }

  async #try(url: string, question: LookupQuestion, queue: { freeAt: number }, tries: number) {
    const { clock, signal, gapMs, contact } = this.options;
    const waitMs = queue.freeAt - clock.now().getTime();
    if (waitMs > LONGEST_WAIT_MS) return { trouble: "it has asked for a long pause", mayPass: false };
    if (waitMs > 0) await clock.sleep(waitMs, signal);
    let [pauseMs, mayPass] = [BACK_OFF_MS * tries, true];
    try {
      const reply = await fetch(url, {
        headers: {
          ...this.options.headers,
          "user-agent": `Assay/${version}${contact ? ` (mailto:${contact})` : ""}`,
        },
        redirect: "manual",
        signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
      });
      const body = await textOf(reply);
      mayPass = reply.status === 429 || reply.status >= 500;
      pauseMs = mayPass
        ? Math.max(pauseMs, Number(reply.headers.get("retry-after")) * 1000 || 0)
        : Math.min(askedGapMs(reply.headers), LONGEST_WAIT_MS);
      if (!reply.ok && reply.status !== 404) return { trouble: `it answered ${reply.status}`, mayPass };
      return { works: question.read(reply.status, body) };
    } catch (error) {
      signal.throwIfAborted();
      return { trouble: mayPass ? messageOf(error) : "its reply could not be read", mayPass };
    } finally {
      queue.freeAt = clock.now().getTime() + Math.max(gapMs, pauseMs);
    }
  }
}
