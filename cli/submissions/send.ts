import { randomUUID } from "node:crypto";
import type { SentAgent } from "@/lib/client/api";
import type { NewSubmission } from "@/lib/contracts/api/submissions";
import type { SubmitOptions } from "@/lib/contracts/api/submitting";
import { messageOf, Refusal } from "@/lib/contracts/errors";
import type { Portal } from "../portal/connect";
import { isOutage, throughOutages } from "../portal/retry";

const PATIENCE_MIN = 1;

export async function sendSubmission(
  { api }: Portal,
  upload: SentAgent & { query: Partial<SubmitOptions> },
  idempotencyKey: string = randomUUID(),
): Promise<NewSubmission> {
  try {
    return await throughOutages(PATIENCE_MIN, () => api("POST /submissions", { ...upload, idempotencyKey }));
  } catch (cause) {
    if (!isOutage(cause)) throw cause;
    throw new Refusal(
      "unavailable",
      `${messageOf(cause)} The submission may have arrived: to repeat it safely, add --idempotency-key ${idempotencyKey}`,
      { cause },
    );
  }
}
