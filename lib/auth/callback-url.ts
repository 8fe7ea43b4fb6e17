const COOKIE = /^(__Secure-)?authjs\.callback-url=/;

const isUsable = (value: string, origin: string) =>
  /^https?:$/.test(URL.parse(value, value.startsWith("/") ? origin : undefined)?.protocol ?? "");

function decoded(value: string): string {
  try {
    return decodeURIComponent(value);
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
  const kept = (headers.get("cookie") ?? "")
    .split(/;\s*/)
    .filter((pair) => !COOKIE.test(pair) || isUsable(decoded(pair.replace(COOKIE, "")), url.origin));
  headers.set("cookie", kept.join("; "));
}
