import { seededRandom } from "@/lib/scoring/random";

export const LEASE_SEC = 60;
const DAY_SEC = 86_400;

/** What a fault can be tied to: each message and request of an attempt, and the gateway's call to its provider. */
const EVENTS = [
  ...["run.requested", "run.started", "run.heartbeat", "run.log", "run.usage", "run.graded", "run.finished"],
  ...["GET agent", "POST start", "PUT logs", "PUT checkpoint", "PUT workspace"],
  ...["GET secrets", "POST allowance", "POST trajectory", "model call"],
];

/** These come only after another fault, and to strike at them is to strike a recovery. */
const RECOVERY_EVENTS = ["run.resumed", "GET checkpoint", "GET workspace"];

/**
 * - `sent`: the request is on its way, and is lost.
 * - `handling`: its receiver has it, and has had `delayMs` to work on it.
 * - `applied`: its receiver has answered, and the answer is lost.
 * - `answered`: the answer is on its way to the sender.
 */
const MOMENTS = ["sent", "handling", "applied", "answered"];

/**
 * - `cut`: connections are reset.
 * - `black hole`: requests vanish, and their senders wait.
 * - `deaf`: requests are applied, and every reply is dropped.
 * - `late`: one request fails for its sender, and arrives all the same when the outage ends.
 * - `torn`: one request or reply breaks off in the middle.
 */
const LINK_OUTAGES = ["cut", "black hole", "deaf"];

function round({ shuffle }) {
  const lengths = shuffle(["short", "long", "days"]);
  return shuffle([
    { kind: "kill portal", length: "short" },
    { kind: "kill portal", length: "days" },
    ...["none", "short", "short", "long"].map((length) => ({ kind: "kill runner", length })),
    ...LINK_OUTAGES.map((kind, index) => ({ kind, length: lengths[index] })),
    { kind: "deaf", length: "none" },
    { kind: "late", length: "short" },
    { kind: "torn", length: "none" },
  ]);
}

/** Every twelve hold each kind of fault, and outages both shorter and longer than a lease. */
export function planFaults(seed, count) {
  const random = seededRandom(seed);
  const between = (least, most) => least + Math.floor(random() * (most - least + 1));
  const pick = (items) => items[between(0, items.length - 1)];
  const shuffle = (items) =>
    items
      .map((item) => [random(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);

  const faults = [];
  while (faults.length < count) faults.push(...round({ shuffle }));
  return faults.slice(0, count).map(({ kind, length }, index) => {
    const mayMeetRecovery = faults[index - 1]?.kind === "kill runner" && random() < 0.3;
    const ofOneExchange = kind === "late" || kind === "torn";
    const events = ofOneExchange ? EVENTS.filter((event) => event !== "model call") : EVENTS;
    return {
      kind,
      length,
      event: pick(mayMeetRecovery ? RECOVERY_EVENTS : events),
      moment: pick({ late: ["sent"], torn: ["sent", "applied"], deaf: ["applied"] }[kind] ?? MOMENTS),
      delayMs: between(1, 20),
      outageSec: { none: 0, short: between(5, 35) }[length] ?? between(LEASE_SEC + 15, 2 * LEASE_SEC),
      leapSec: length === "days" ? between(DAY_SEC, 2 * DAY_SEC) : 0,
    };
  });
}
