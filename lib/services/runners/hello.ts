import { eq } from "drizzle-orm";
import { isConfidential } from "@/lib/contracts/address";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { helloSchema } from "@/lib/contracts/protocol";
import { runners } from "@/lib/db";
import { sha256 } from "@/lib/formats/signature";
import { dispatch } from "../attempts/dispatch";
import type { Context } from "../context";
import { alteredBody, authenticateRequest, parseSigned, type SignedRequest } from "./authenticate";

export async function receiveHello(ctx: Context, request: SignedRequest, body: Uint8Array) {
  const { runner, bodySha256 } = await authenticateRequest(ctx, request);
  if (sha256(body) !== bodySha256) throw alteredBody();
  const { url, slots, sandbox, advice } = parseSigned(helloSchema, new TextDecoder().decode(body));
  if (url !== null && !ctx.policy.allowHttp && !isConfidential(url)) {
    throw new Refusal(
      "invalid",
      `The runner's address ${url} needs HTTPS, unless the portal has ASSAY_ALLOW_HTTP=true.`,
    );
  }
  await ctx.db
    .update(runners)
    .set({ url, slots, sandbox, advice, lastSeenAt: ctx.clock.now() })
    .where(eq(runners.id, runner.id));
  await dispatch(ctx);
  return DONE;
}
