import { Refusal } from "@/lib/contracts/errors";
import type { Portal } from "./connect";

export async function whoIsSignedIn({ url, api }: Portal) {
  const { user, labs } = await api("GET /me", {});
  if (!user) {
    throw new Refusal(
      "unauthenticated",
      `${url} took no notice of the token. Check the address, and that no proxy drops the Authorization header.`,
    );
  }
  return { url, user, labs };
}

export function describeIdentity({ url, user, labs }: Awaited<ReturnType<typeof whoIsSignedIn>>): string {
  const name = user.name ?? user.email ?? user.id;
  const lab = labs.length > 0 ? `, for ${labs.map(({ name, slug }) => `${name} (${slug})`).join(", ")}` : "";
  return `Signed in to ${url} as ${name}${lab}${user.maintainer ? ", with a maintainer's powers" : ""}.`;
}
