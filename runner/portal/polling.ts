import { isRefusal, REFUSAL_STATUS } from "@/lib/contracts/errors";
import {
  MAX_POLL_WAIT_SEC,
  type PollReply,
  pollReplySchema,
  type PollRequest,
} from "@/lib/contracts/polling";
import { runnerPaths } from "@/lib/contracts/protocol";
import type { RunnerSettings } from "@/lib/env";
import { verify } from "@/lib/formats/signature";
import { type PortalLink, succeeded } from "./client";
import { parseMessage, type Receive } from "./listener";
import { pauseMs } from "./retry";

const LAST_ANSWER_TIMEOUT_MS = 2000;
const LONGEST_RETRY_MS = 2000;

/** Fetches the portal's signed messages, for a runner that it cannot call. Each is answered only once it is stored. */
export function poll(
  { secrets }: Pick<RunnerSettings, "secrets">,
  { portal, clock, log, receive }: PortalLink & { receive: Receive },
): { close(): Promise<void> } {
  const closing = new AbortController();
  let answers: PollRequest["answers"] = [];
  const ask = (waitSec: number, signal: AbortSignal) =>
    portal.call("POST", runnerPaths.poll, { answers, waitSec } satisfies PollRequest, signal);

  async function take({ headers, body }: PollReply["messages"][number]): Promise<number> {
    try {
      const header = (name: string) => (headers as Record<string, string>)[name];
      const { id, text } = verify(secrets, header, clock.now(), body);
      return (await receive(id, parseMessage(text))) === "accepted" ? 202 : 200;
    } catch (error) {
      if (isRefusal(error)) {
        log.warn(error.message);
        return REFUSAL_STATUS[error.code];
      }
      log.error({ err: error }, "A message could not be stored.");
      return 500;
    }
  }

  async function repeat(): Promise<void> {
    for (let failures = 0; !closing.signal.aborted;) {
      const reply = await ask(MAX_POLL_WAIT_SEC, closing.signal);
      const messages = succeeded(reply) ? pollReplySchema.safeParse(reply.body).data?.messages : undefined;
      if (messages) {
        answers = [];
        for (const message of messages)
          answers.push({ id: message.headers["webhook-id"], status: await take(message) });
      }
      failures = messages && answers.every(({ status }) => status < 300) ? 0 : failures + 1;
      if (failures === 0) continue;
      if (failures === 8 && !messages) log.warn(`Could not fetch messages (${reply.summary}). Trying again.`);
      await clock.sleep(Math.min(pauseMs(failures, reply), LONGEST_RETRY_MS), closing.signal);
    }
  }
  const repeating = repeat();

  return {
    async close() {
      closing.abort();
      await repeating;
      if (answers.length > 0) await ask(0, AbortSignal.timeout(LAST_ANSWER_TIMEOUT_MS));
    },
  };
}
