import { z } from "zod";
import { isLoopback } from "@/lib/contracts/address";
import { fine, problem, reasonOf, type HealthVerdict, warning } from "@/lib/contracts/doctor";
import type { PortalSettings } from "@/lib/env";
import { smtpTransport } from "@/lib/mail/mailers";

export async function lookAtMail({ smtp, publicUrl, host }: PortalSettings): Promise<HealthVerdict> {
  if (!smtp) {
    const message = "Sign-in links and notices are printed on the portal's console, and sent to no one.";
    const isPrivate = isLoopback(publicUrl ? new URL(publicUrl).hostname : host);
    return isPrivate ? fine(message) : warning(message, "Set ASSAY_SMTP_URL and ASSAY_MAIL_FROM.");
  }
  const server = new URL(smtp.url).host;
  try {
    await smtpTransport(smtp.url).verify();
    return fine(`${server} lets the portal in. No mail was sent.`);
  } catch (error) {
    const fix =
      "Check ASSAY_SMTP_URL: smtps:// is for port 465, and a password's @, : and / are percent-encoded.";
    return problem(`${server} does not take the portal's mail: ${reasonOf(error)}.`, fix);
  }
}

export async function lookAtOidc(issuer: string): Promise<HealthVerdict> {
  const url = `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`;
  const fix = "Set ASSAY_OIDC_ISSUER to the provider's issuer, exactly as the provider gives it.";
  try {
    const reply = await fetch(url, { signal: AbortSignal.timeout(10_000) });
    const found = z.object({ issuer: z.url() }).safeParse(await reply.json().catch(() => null)).data;
    if (!found) return problem(`${url} describes no provider: its status is ${reply.status}.`, fix);
    if (new URL(found.issuer).href !== new URL(issuer).href)
      return problem(`The provider calls itself ${found.issuer}.`, fix);
    return fine(`${issuer} answers. Only a sign-in can try the client's secret.`);
  } catch (error) {
    return problem(`${url} does not answer: ${reasonOf(error)}.`, fix);
  }
}
