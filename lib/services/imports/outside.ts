import { isDeepStrictEqual } from "node:util";
import { Refusal } from "@/lib/contracts/errors";
import { type Budget, type Claim, type Outside, type Source } from "@/lib/contracts/published";
import { quote } from "@/lib/formats/wording";
import type { UserActor } from "../actor";
import { recomputeClaims } from "./claims";
import type { PlannedEntry } from "./plan";

const MAX_CLAIMS = 20;

/** What the entry will say about itself, once what these results say has joined what it said before. */
export function describeOutside(
  user: UserActor,
  source: string | undefined,
  { given, stored, added }: Pick<PlannedEntry, "given" | "stored" | "added">,
): Outside {
  const fresh: Outside = {
    source: source === undefined ? null : sourceAt(source),
    date: given.date,
    budget: given.budget,
    people: given.people && { n: given.people.n, vouched: user.maintainer },
    claims: recomputeClaims(given),
    ...{ reported: null, figures: {}, notes: [] },
  };
  const before = stored?.outside;
  if (!before) return fresh;

  const name = quote(given.name);
  const conflict = (problem: string) =>
    new Refusal("conflict", `Your lab's entry ${name} ${problem}. Import these under another entry's name.`);
  const kept = { ...before, source: before.source ?? fresh.source };
  if (added.length === 0) return kept;
  if ((before.people === null) !== (fresh.people === null))
    throw conflict(
      before.people ? "is of people, and these runs are not" : "is an agent, and these are people",
    );
  if (before.people?.vouched && !user.maintainer)
    throw new Refusal("forbidden", `${name} is a line on the board, so only a maintainer can add to it.`);

  const holdsAll = given.runs.length - added.length === stored.runs.length;
  const isNew = (claim: Claim) => !before.claims.some((earlier) => isDeepStrictEqual(earlier, claim));
  return {
    ...kept,
    date: [before.date, fresh.date].reduce((a, b) => (a && b && a > b ? a : a && b)),
    budget: sharedBudget(before.budget, fresh.budget, conflict),
    // Two files' people may or may not be the same ones, and nobody vouches for runs that they have not seen.
    people: holdsAll ? fresh.people : before.people && { ...before.people, n: null },
    claims: [...before.claims, ...fresh.claims.filter(isNew)].slice(-MAX_CLAIMS),
  };
}

function sourceAt(url: string): Source {
  const { host, pathname } = new URL(url);
  return { label: (host + pathname.replace(/\/$/, "")).slice(0, 300), url, note: null };
}

/** A limit that only some of the runs state is unknown for the entry. */
function sharedBudget(a: Budget | null, b: Budget | null, conflict: (problem: string) => Refusal) {
  if (!a && !b) return null;
  const shared = <Limit extends string | number>(what: string, was?: Limit | null, is?: Limit | null) => {
    if (was == null || is == null) return null;
    if (was !== is) throw conflict(`ran under another budget (${what}: ${was}, and here ${is})`);
    return was;
  };
  return {
    hours: shared("hours", a?.hours, b?.hours),
    usd: shared("dollars", a?.usd, b?.usd),
    hardware: shared("hardware", a?.hardware, b?.hardware),
  };
}
