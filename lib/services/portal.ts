import type { Context } from "./context";

export interface Providers {
  github: { clientId: string; clientSecret: string; enterpriseUrl: string | null } | null;
  oidc: { issuer: string; clientId: string; clientSecret: string; name: string } | null;
}

export interface RunningPortal {
  ctx: Context;
  providers: Providers;
}

// The server opens the database, and Next's routes are a separate bundle: this is how they share the one instance.
const KEY = Symbol.for("assay.portal");
const holder = globalThis as { [KEY]?: RunningPortal };

export function setPortal(portal: RunningPortal | undefined): void {
  holder[KEY] = portal;
}

export function currentPortal(): RunningPortal {
  const portal = holder[KEY];
  if (!portal)
    throw new Error("The portal is not open. Start it with `npm start` or `assay serve`, not with `next`.");
  return portal;
}
