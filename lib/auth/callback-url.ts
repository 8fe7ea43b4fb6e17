const COOKIE = /^(__Secure-)?authjs\.callback-url=/;

const isUsable = (value: string, origin: string) =>
  /^https?:$/.test(URL.parse(value, value.startsWith("/") ? origin : undefined)?.protocol ?? "");

const cookiesOf = (headers: Headers) => (headers.get("cookie") ?? "").split(/;\s*/);

function valueOf(cookie: string): string {
  try {
    return decodeURIComponent(cookie.replace(COOKIE, ""));
  } catch {
    return "";
  }
}

/**
 * next-auth takes a malformed place to return to for a fault in its own set-up, and answers 500. A cookie would
 * then keep that browser from ever signing in. Without it, they return to the home page.
 */
export function dropBadCallbacks(url: URL, headers: Headers): void {
  if (url.searchParams.getAll("callbackUrl").some((value) => !isUsable(value, url.origin)))
    url.searchParams.delete("callbackUrl");
  const kept = cookiesOf(headers).filter((pair) => !COOKIE.test(pair) || isUsable(valueOf(pair), url.origin));
  headers.set("cookie", kept.join("; "));
}

/** Where a sign-in stops short, and may be begun again. */
const STOPS = ["/sign-in", "/sign-in/sent"];

const MAX_KEPT_LENGTH = 2000;

interface Asked {
  url: URL;
  headers: Headers;
  body: Uint8Array | null;
}

/** A form names it, then a mailed link does. On the way back from a provider, only the cookie does. */
function callbackOf({ url, headers, body }: Asked): string {
  const cookie = cookiesOf(headers).find((pair) => COOKIE.test(pair));
  return (
    new URLSearchParams(body ? new TextDecoder().decode(body) : "").get("callbackUrl") ??
    url.searchParams.get("callbackUrl") ??
    valueOf(cookie ?? "")
  );
}

/** next-auth sends a browser to those pages without the place to return to, which a second try would then lack. */
export function keepCallback(reply: Response, asked: Asked): Response {
  const { origin } = asked.url;
  const next = URL.parse(reply.headers.get("location") ?? "", origin);
  if (next?.origin !== origin || !STOPS.includes(next.pathname)) return reply;
  const callback = callbackOf(asked);
  if (!isUsable(callback, origin) || callback.length > MAX_KEPT_LENGTH) return reply;
  next.searchParams.set("callbackUrl", callback);
  const headers = new Headers(reply.headers);
  headers.set("location", next.href);
  return new Response(null, { status: reply.status, headers });
}
