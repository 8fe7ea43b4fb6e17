import type { RequestListener } from "node:http";
import { sql } from "drizzle-orm";
import type { Context } from "@/lib/services/context";
import { noteOutage } from "@/lib/services/outages";

/** The API gives its own 503, and scripts and styles need no database. */
const NO_PAGE = /^\/(api\/v1|_next)\//;
const RELOAD_SEC = 5;

const page = (detail: string, reloads: boolean) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
${reloads ? `<meta http-equiv="refresh" content="${RELOAD_SEC}">` : ""}
<title>Assay is unavailable</title>
<main style="font: 1rem/1.5 system-ui, sans-serif; max-width: 32rem; margin: 4rem auto; padding: 0 1rem">
<h1 style="font-size: 1.5rem">Assay is unavailable</h1>
<p>${detail}${reloads ? " This page reloads by itself." : ""}</p>
</main>
</html>
`;

/** Next answers whatever a page throws with a 500, so the database is asked first. */
export function whileDatabaseAnswers(ctx: Context, pages: RequestListener): RequestListener {
  return (request, response) => {
    if (NO_PAGE.test(request.url ?? "")) return pages(request, response);
    void ctx.db
      .execute(sql`select 1`)
      .then(
        () => null,
        (error: unknown) => noteOutage(ctx, error),
      )
      .then((outage) => {
        if (!outage) return pages(request, response);
        response.writeHead(503, {
          "content-type": "text/html; charset=utf-8",
          "cache-control": "no-store",
          "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'",
          "retry-after": String(outage.retryAfterSec),
        });
        response.end(page(outage.message, request.method === "GET"));
      });
  };
}
