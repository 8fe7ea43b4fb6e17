import { eq } from "drizzle-orm";
import { isConfidential } from "@/lib/contracts/address";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { helloSchema } from "@/lib/contracts/protocol";
import { runners } from "@/lib/db";
import { dispatch } from "../attempts/dispatch";
import { transact, type Context } from "../context";
import { pushUndelivered } from "../messages/redeliver";
import { authenticateRequest, parseSignedBody, type SignedRequest } from "./authenticate";
import { polls } from "./availability";

export async function receiveHello(ctx: Context, request: SignedRequest, body: Uint8Array) {
  const { runner, bodySha256 } = await authenticateRequest(ctx, request);
  const hello = parseSignedBody(helloSchema, body, bodySha256);
  const { url, version = null, freeDiskMb = null } = hello;
  if (url !== null && !ctx.policy.allowHttp && !isConfidential(url)) {
    throw new Refusal(
      "invalid",
      `The runner's address ${url} needs HTTPS, unless the portal has ASSAY_ALLOW_HTTP=true.`,
    );
  }
  if (new Set(hello.gpus.map(({ uuid }) => uuid)).size < hello.gpus.length)
    throw new Refusal("invalid", "The runner lists one GPU twice.");
  await transact(ctx, async (ctx) => {
    await ctx.db
      .update(runners)
      .set({ ...hello, version, freeDiskMb, lastSeenAt: ctx.clock.now() })
      .where(eq(runners.id, runner.id));
    if (polls(runner) && url !== null) await pushUndelivered(ctx, runner.id);
  });
  await dispatch(ctx);
  return DONE;
}
