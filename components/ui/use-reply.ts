import { useState } from "react";
import { usePoll } from "./use-poll";

/** Asks once, through outages. To ask for something else, give the component another `key`. */
export function useReply<Reply>(ask: (signal: AbortSignal) => Promise<Reply>) {
  const [reply, setReply] = useState<Reply | null>(null);
  const trouble = usePoll(reply === null, async (signal) => {
    setReply(await ask(signal));
    return null;
  });
  return { reply, trouble };
}
