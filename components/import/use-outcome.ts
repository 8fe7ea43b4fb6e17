import { useEffect, useState } from "react";
import { describeFailure } from "../ui/api";

export type Attempted<Value> = { value: Value; refusal?: never } | { value?: never; refusal: string };

/** Long enough that typing does not start work for each letter. */
const PAUSE_MS = 250;

/** What `work` gives for exactly this input, or null while there is none. Other input stops it. */
export function useOutcome<Input, Value>(
  input: Input | null,
  work: (input: Input, signal: AbortSignal) => Promise<Value>,
): Attempted<Value> | null {
  const [answer, setAnswer] = useState<{ input: Input; outcome: Attempted<Value> }>();

  useEffect(() => {
    if (input === null) return;
    const stop = new AbortController();
    const timer = setTimeout(() => {
      void work(input, stop.signal)
        .then(
          (value) => ({ value }),
          (error) => ({ refusal: describeFailure(error) }),
        )
        .then((outcome) => {
          if (!stop.signal.aborted) setAnswer({ input, outcome });
        });
    }, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [input, work]);

  return answer?.input === input ? answer.outcome : null;
}
