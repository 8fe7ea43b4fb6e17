import { z } from "zod";

/** Under the half minute after which proxies commonly drop a silent request. */
export const MAX_POLL_WAIT_SEC = 25;
export const MAX_POLLED_MESSAGES = 20;

export const pollRequestSchema = z.object({
  /** For each message of the last reply, the status that a webhook would have been answered with. */
  answers: z
    .array(z.object({ id: z.string().regex(/^[\w-]{1,200}$/), status: z.int().min(200).max(599) }))
    .max(MAX_POLLED_MESSAGES)
    .default([]),
  /** How long the portal may hold the request while it has nothing to send. */
  waitSec: z.number().min(0).max(MAX_POLL_WAIT_SEC).default(MAX_POLL_WAIT_SEC),
});
export type PollRequest = z.infer<typeof pollRequestSchema>;

export const pollReplySchema = z.object({
  /** Each has the headers and the exact body of a webhook. It comes again until it is answered with a 2xx. */
  messages: z
    .array(
      z.object({
        headers: z.object({
          "webhook-id": z.string(),
          "webhook-timestamp": z.string(),
          "webhook-signature": z.string(),
        }),
        body: z.string(),
      }),
    )
    .max(MAX_POLLED_MESSAGES),
});
export type PollReply = z.infer<typeof pollReplySchema>;
