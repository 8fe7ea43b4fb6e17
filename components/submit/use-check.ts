import { useEffect, useState } from "react";
import type { SentAgent } from "@/lib/client/api";
import type { AgentReferenceInput, SubmissionCheck, SubmitOptions } from "@/lib/contracts/api/submitting";
import { api, describeFailure } from "../ui/api";

export interface CheckedAgent {
  check: SubmissionCheck;
  /** What was checked, to be sent again as it is. */
  request: SentAgent & { query: SubmitOptions };
  /** One for each check, so that confirming twice, or again after a lost reply, submits once. */
  idempotencyKey: string;
}

type Outcome = CheckedAgent | { refusal: string };

// crypto.randomUUID exists only in a secure context, and a lab's portal may be on plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The portal's answer for exactly this agent and these options, or null while there is none. A new `round` asks again. */
export function useCheck(agent: SentAgent | null, query: SubmitOptions, round: number): Outcome | null {
  const archive = agent && "archive" in agent ? agent.archive : null;
  const asked = agent && JSON.stringify({ query, round, body: "body" in agent ? agent.body : null });
  const [answer, setAnswer] = useState<{ archive: Blob | null; asked: string; outcome: Outcome }>();

  useEffect(() => {
    if (asked === null) return;
    const { query, body } = JSON.parse(asked) as { query: SubmitOptions; body: AgentReferenceInput };
    const request = archive ? { query, archive } : { query, body };
    const stop = new AbortController();
    void api("POST /submissions/check", { ...request, signal: stop.signal })
      .then(
        (check) => ({ check, request, idempotencyKey: newKey() }),
        (error) => ({ refusal: describeFailure(error) }),
      )
      .then((outcome) => {
        if (!stop.signal.aborted) setAnswer({ archive, asked, outcome });
      });
    return () => stop.abort();
  }, [archive, asked]);

  return answer?.archive === archive && answer.asked === asked ? answer.outcome : null;
}
