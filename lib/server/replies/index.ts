import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { Memo } from "@/lib/services/cache/memo";
import { UNCHANGING } from "@/lib/services/cache/versions";
import type { Context } from "@/lib/services/context";
import { outageOf } from "@/lib/services/outages";
import { sharedAddress, type Address } from "./address";
import { isWhole, renderer } from "./render";
import { pack, sendStored, type StoredReply } from "./stored";

/** Roughly what a reply's headers and bookkeeping take. */
const OVERHEAD_BYTES = 2048;

const HIT = "Assay; hit";
export const isHit = (response: ServerResponse) => response.getHeader("cache-status") === HIT;

interface Made {
  /** Null for one that sets a cookie, which no two clients may share. */
  reply: StoredReply | null;
  /** Null for one that only those who waited for it get. */
  bytes: number | null;
}

/** Answers public pages and board reads from memory, for as long as nothing that they show has changed. */
export function cachingReplies(ctx: Context, app: RequestListener, maxBytes: number): RequestListener {
  const render = renderer(app, new URL(ctx.policy.publicUrl).host);
  const memo = new Memo<Made>({ maxSize: maxBytes, sizeOf: ({ bytes }) => bytes });

  async function make(address: Address, key: string): Promise<Made> {
    const { turnedAway } = ctx.calculator;
    const rendered = await render(address);
    if (rendered.headers["set-cookie"]) return { reply: null, bytes: null };
    const reply = await pack(rendered);
    const keep = isWhole(rendered) && turnedAway === ctx.calculator.turnedAway;
    return { reply, bytes: keep ? reply.gzipped.length + key.length + OVERHEAD_BYTES : null };
  }

  async function versionOf({ unchanging, benchmark }: Address): Promise<number> {
    if (unchanging) return UNCHANGING;
    const versions = await ctx.caches.versions();
    return benchmark === undefined ? versions.all : versions.of(benchmark);
  }

  async function answer(address: Address, request: IncomingMessage, response: ServerResponse) {
    const version = await versionOf(address);
    const key = JSON.stringify(address);
    const kept = memo.kept(key, version);
    const { reply } = kept ?? (await memo.get(key, version, () => make(address, key)));
    if (!reply) return app(request, response);
    response.setHeader("cache-status", kept ? HIT : "Assay; fwd=miss");
    await sendStored(reply, request, response);
  }

  return (request, response) => {
    const address = sharedAddress(request);
    if (!address) return app(request, response);
    answer(address, request, response).catch((err: unknown) => {
      // The app has its own way to report what is wrong, such as a database that does not answer.
      if (!outageOf(err)) ctx.log.warn({ err, path: address.path }, "A reply could not be cached");
      app(request, response);
    });
  };
}
