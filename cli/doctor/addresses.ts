import { isConfidential, isLoopback, localUrl } from "@/lib/contracts/address";
import { fine, problem, reasonOf, type HealthVerdict, warning } from "@/lib/contracts/doctor";
import { hasCode } from "@/lib/contracts/errors";
import type { PortalSettings } from "@/lib/env";
import { TOLERANCE_SEC } from "@/lib/formats/signature";

const PATIENCE_MS = 10_000;

async function ask(url: string) {
  const reply = await fetch(url, { redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) });
  const body = (await reply.json().catch(() => null)) as Record<string, unknown> | null;
  return { status: reply.status, headers: reply.headers, body };
}

/** What answers at a portal's address. It throws if nothing does. */
async function askHealth(url: string, fix: string) {
  const { status, headers, body } = await ask(`${url}/api/v1/health`);
  const runners = body?.status === "ok" && typeof body.runners === "number" ? body.runners : null;
  const verdict =
    runners !== null
      ? fine(`A portal answers at ${url}.`)
      : status === 503 && typeof body?.detail === "string"
        ? problem(`The portal at ${url} is not ready: ${body.detail.slice(0, 300)}`, "See its log.")
        : problem(`What answers at ${url} is no Assay portal: its status is ${status}.`, fix);
  return { verdict, runners, headers };
}

const unreachable = (url: string, error: unknown) => `${url} does not answer: ${reasonOf(error)}.`;
const REACH =
  "Check the address, the proxy and its certificate. NODE_EXTRA_CA_CERTS names a private authority.";

export async function lookAtListener({ host, port }: PortalSettings): Promise<HealthVerdict[]> {
  if (port === 0) return [fine("It will take a free port.")];
  const url = localUrl(host, port);
  try {
    const { verdict, runners } = await askHealth(url, "Set PORT to a free one.");
    const none = warning(
      "No runner is online, so runs will wait.",
      "Register one with `assay runner-add`, and start it.",
    );
    return runners === 0 ? [verdict, none] : [verdict];
  } catch (error) {
    if (hasCode((error as Error).cause, "ECONNREFUSED")) return [fine(`No portal is running at ${url}.`)];
    return [problem(unreachable(url, error), "Check HOST and PORT.")];
  }
}

export async function lookAtPublicAddress({ publicUrl, host }: PortalSettings): Promise<HealthVerdict[]> {
  if (!publicUrl) {
    if (isLoopback(host)) return [fine("Only this machine can reach the portal.")];
    const fix = "Set ASSAY_PUBLIC_URL to the address that they use.";
    return [warning("Others can reach the portal, but cannot sign in to it.", fix)];
  }
  const plain = warning(
    "ASSAY_PUBLIC_URL is plain HTTP, so sessions and tokens cross the network readable.",
    "Put a proxy with TLS in front of the portal, and give its https address.",
  );
  // It may only be that the portal has not been started yet.
  const reached = await askHealth(publicUrl, "Point the proxy at this portal, with no path.").then(
    ({ verdict }) => (verdict.level === "ok" ? verdict : { ...verdict, level: "warning" as const }),
    (error: unknown) => warning(unreachable(publicUrl, error), REACH),
  );
  return isConfidential(publicUrl) ? [reached] : [plain, reached];
}

/** As a runner sees it. */
export async function lookAtPortal(url: string): Promise<HealthVerdict[]> {
  try {
    const { verdict, headers } = await askHealth(url, "Set ASSAY_URL to the portal's own address.");
    const apartSec = Math.round(Math.abs(Date.parse(headers.get("date") ?? "") - Date.now()) / 1000);
    if (!(apartSec > TOLERANCE_SEC / 5)) return [verdict];
    const apart = apartSec > TOLERANCE_SEC ? problem : warning;
    const message = `This machine's clock is ${apartSec} s from the portal's. Past ${TOLERANCE_SEC} s, every message is refused.`;
    return [verdict, apart(message, "Keep both clocks right with NTP.")];
  } catch (error) {
    return [problem(unreachable(url, error), REACH)];
  }
}
