import { useEffect, useState } from "react";
import type { SubmissionCheck, SubmitOptions } from "@/lib/contracts/api/submitting";
import { api, describeFailure } from "../ui/api";
import type { Archive } from "./archive";

export interface Checked {
  check: SubmissionCheck;
  /** One for each check, so that confirming twice, or again after a lost reply, submits once. */
  idempotencyKey: string;
}

type Outcome = Checked | { refusal: string };

// crypto.randomUUID exists only in a secure context, and a lab's portal may be on plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The portal's answer for exactly this archive and these options, or null while there is none. */
export function useCheck(archive: Archive | null, options: SubmitOptions): Outcome | null {
  const [answer, setAnswer] = useState<{ archive: Archive; options: SubmitOptions; outcome: Outcome }>();

  useEffect(() => {
    if (!archive) return;
    const stop = new AbortController();
    void api("POST /submissions/check", { archive: archive.blob, query: options, signal: stop.signal })
      .then(
        (check) => ({ check, idempotencyKey: newKey() }),
        (error) => ({ refusal: describeFailure(error) }),
      )
      .then((outcome) => {
        if (!stop.signal.aborted) setAnswer({ archive, options, outcome });
      });
    return () => stop.abort();
  }, [archive, options]);

  return answer?.archive === archive && answer.options === options ? answer.outcome : null;
}
