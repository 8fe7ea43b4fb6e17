import { and, eq, isNull, lt } from "drizzle-orm";
import type { z } from "zod";
import { describeIssues, idSchema } from "@/lib/contracts/common";
import { Refusal } from "@/lib/contracts/errors";
import { ATTEMPT_HEADER, RUNNER_HEADER } from "@/lib/contracts/protocol";
import { attempts, receipts, runners } from "@/lib/db";
import { BODY_DIGEST_HEADER, requestPayload, sha256, verify } from "@/lib/formats/signature";
import { DAY_SEC, secondsFromNow, type Context } from "../context";
import { deriveKey } from "../crypto";
import { secretsOf, type Runner } from "./secrets";

export type ReadHeader = (name: string) => string | null;

/** A request that is not an event. `path` includes the query. */
export interface SignedRequest {
  method: string;
  path: string;
  header: ReadHeader;
}

/** It does not rest on the runner's secret, so a job outlasts a rotation. Revoking the runner ends it. */
export const attemptKey = (ctx: Context, runner: Runner, attemptId: string) =>
  `whsec_${deriveKey(ctx, `attempt ${attemptId} of ${runner.id}`).toString("base64")}`;

/**
 * A job that was cut off has a day to deliver its bill. The refusal is a 409, as a job would wait for a 401 to be
 * mended.
 */
async function requireFreshKey(ctx: Context, keyOf: string): Promise<void> {
  const longOver = and(eq(attempts.id, keyOf), lt(attempts.endedAt, secondsFromNow(ctx, -DAY_SEC)));
  if ((await ctx.db.$count(attempts, longOver)) > 0)
    throw new Refusal("conflict", "The attempt ended more than a day ago, and its key has expired.");
}

/** `keyOf` is the attempt whose key signed, or null if the runner's own secret did. */
export function requireReach(keyOf: string | null, attemptId: string | null): void {
  if (keyOf !== null && keyOf !== attemptId)
    throw new Refusal(
      "unauthenticated",
      "The message was refused: an attempt's key signs only for that attempt.",
    );
}

/** The caller must pass `keyOf` to `requireReach`. */
export async function authenticateMessage(ctx: Context, header: ReadHeader, payload: string | Uint8Array) {
  const id = idSchema.safeParse(header(RUNNER_HEADER)).data;
  const [runner] = id
    ? await ctx.db
        .select()
        .from(runners)
        .where(and(eq(runners.id, id), isNull(runners.revokedAt)))
    : [];
  if (!runner) {
    throw new Refusal(
      "unauthenticated",
      `The message was refused: its ${RUNNER_HEADER} header names no registered runner.`,
    );
  }
  const keyOf = idSchema.safeParse(header(ATTEMPT_HEADER)).data ?? null;
  const secrets = keyOf ? [attemptKey(ctx, runner, keyOf)] : secretsOf(ctx, runner);
  const verified = verify(secrets, header, ctx.clock.now(), payload);
  if (keyOf) await requireFreshKey(ctx, keyOf);
  return { runner, keyOf, ...verified };
}

/** Each request is good once. The caller must check that the body has the digest returned. */
export async function authenticateRequest(
  ctx: Context,
  { method, path, header }: SignedRequest,
  attemptId: string | null = null,
): Promise<{ runner: Runner; bodySha256: string }> {
  const bodySha256 = header(BODY_DIGEST_HEADER) ?? "";
  const payload = requestPayload(method, path, bodySha256);
  const { runner, keyOf, id } = await authenticateMessage(ctx, header, payload);
  requireReach(keyOf, attemptId);
  const fresh = await ctx.db
    .insert(receipts)
    .values({ runnerId: runner.id, messageId: id, type: "request", createdAt: ctx.clock.now() })
    .onConflictDoNothing()
    .returning();
  if (fresh.length === 0)
    throw new Refusal("unauthenticated", "The request was refused: its webhook-id has been used.");
  return { runner, bodySha256 };
}

export const alteredBody = () =>
  new Refusal("unauthenticated", "The request was refused: its body is not the one that was signed.");

export function parseSigned<Schema extends z.ZodType>(schema: Schema, text: string): z.output<Schema> {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw new Refusal("invalid", "The message is not JSON.", { cause });
  }
  const parsed = schema.safeParse(json);
  if (!parsed.success)
    throw new Refusal(
      "invalid",
      `The message does not follow the protocol. ${describeIssues(parsed.error)}.`,
    );
  return parsed.data;
}

/** For the body of a request, whose signature covers only its digest. */
export function parseSignedBody<Schema extends z.ZodType>(
  schema: Schema,
  body: Uint8Array,
  signedSha256: string,
) {
  if (sha256(body) !== signedSha256) throw alteredBody();
  return parseSigned(schema, new TextDecoder().decode(body));
}
