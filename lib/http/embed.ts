import { embedQuerySchema, type EmbedQuery } from "@/lib/contracts/api/exports";
import { bySlug } from "@/lib/contracts/api/shared";
import { isRefusal, Refusal, REFUSAL_STATUS } from "@/lib/contracts/errors";
import { embeddedPage } from "@/lib/exports/embed";
import { markup } from "@/lib/exports/markup";
import type { Context } from "@/lib/services/context";
import { formFieldsOf, parseInput } from "./input";
import { route } from "./respond";

// Any site may frame it: it is the same for everyone, runs no script and has nothing to press.
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

const html = (page: string, status = 200) =>
  new Response(page, {
    status,
    headers: {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": POLICY,
      "cache-control": "no-store",
    },
  });

/** A refusal is a page too, since whoever sees it sees it in a frame. */
export const serveEmbed = (draw: (ctx: Context, slug: string, query: EmbedQuery) => Promise<string>) =>
  route(async ({ ctx, request, params }) => {
    try {
      const slug = bySlug.safeParse(params).data?.slug;
      if (!slug) throw new Refusal("not-found", "There is no benchmark at this address.");
      const query = parseInput(embedQuerySchema, formFieldsOf(new URL(request.url).searchParams));
      return html(await draw(ctx, slug, query));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const title = "This board cannot be shown";
      const body = markup`<h1>${title}</h1><p>${error.message}</p>`;
      return html(embeddedPage(title, body), REFUSAL_STATUS[error.code]);
    }
  });
