import { once } from "node:events";
import { connect, isIP, type Socket } from "node:net";
import { errorCode } from "@/lib/contracts/errors";
import type { Resolve } from "./lookup";
import type { HostAndPort, Rules } from "./rules";

const CONNECT_TIMEOUT_MS = 30_000;
/** Node gives an address up for the next after 250 ms, which is less than a round trip to another continent. */
const ATTEMPT_TIMEOUT_MS = 3000;
/** The system's own is two hours, by when a router on the way has forgotten an idle connection. */
const KEEP_ALIVE_MS = 60_000;

/** The rules said no. Any other failure is the network's. */
export class Forbidden extends Error {}

/** Looks the name up once and connects only to what was checked, so a name cannot change its answer in between. */
export async function dial(place: HostAndPort, rules: Rules, resolve: Resolve): Promise<Socket> {
  const refusal = rules.whyNot(place);
  if (refusal) throw new Forbidden(refusal);
  const family = isIP(place.host);
  const found = family ? [{ address: place.host, family }] : await resolve(place.host);
  const addresses = found.filter(({ address }) => rules.mayConnect(place, address));
  if (addresses.length === 0) throw new Forbidden("it is a private address, or the runner's own");

  const socket = connect({
    // Not the real name, as Node would skip `lookup` for one that is an address.
    host: "checked",
    port: place.port,
    lookup: (_host, _options, give) => process.nextTick(give, null, addresses),
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: ATTEMPT_TIMEOUT_MS,
    allowHalfOpen: true,
    noDelay: true,
    keepAlive: true,
    keepAliveInitialDelay: KEEP_ALIVE_MS,
  });
  socket.on("error", () => undefined);
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/** Our own time-outs have no code of the system's. */
export const causeOf = (error: unknown) => /^(E|HPE_).*/.exec(errorCode(error) ?? "")?.[0] ?? "no answer";
