import { chooseGpus, type Gpu, type GpuNeed } from "@/lib/contracts/gpus";
import { canServe, whyUnserved, type Abilities, type Needs } from "./needs";
import { LabTurns, type Orderable, type LabTurn } from "./order";

/** An online runner, with what its attempts leave free. */
export interface Host extends Abilities {
  id: string;
  takesWork: boolean;
  freeSlots: number;
  freeGpus: Gpu[];
}

export interface Plannable extends Orderable {
  /** Runs with the same needs share one object. */
  needs: Needs;
  /** False while a retry waits out its delay. */
  due: boolean;
  /** The runners that may have been at fault. */
  triedOn: string[];
}

export interface QueueState<Run> {
  runs: Run[];
  hosts: Host[];
  turns: [string, LabTurn][];
}

export interface QueuePlace {
  /** From 1, among the runs that compete with it for a runner. */
  position: number;
  /** Why no runner can serve it. */
  waiting: string | null;
}

function ableHosts(runs: Plannable[], hosts: Host[]): Map<Needs, Host[]> {
  return new Map(
    [...new Set(runs.map(({ needs }) => needs))].map((needs) => [
      needs,
      hosts.filter((host) => host.takesWork && canServe(host, needs)),
    ]),
  );
}

/** Which runs start now, and where. One that cannot start is passed over, but keeps the GPUs that it waits for. */
export function planOffers<Run extends Plannable>(state: QueueState<Run>) {
  // Work that needs no GPU goes first to runners that have none, and any work last to a cluster, where it may wait.
  const hosts = state.hosts
    .map((host) => ({ ...host }))
    .sort(
      (a, b) => Number(Boolean(a.scheduler)) - Number(Boolean(b.scheduler)) || a.gpus.length - b.gpus.length,
    );
  const able = ableHosts(state.runs, hosts);
  const turns = new LabTurns(state.turns);
  const offers: { run: Run; runnerId: string; gpus: string[]; turn: LabTurn | null }[] = [];
  const servable = state.runs.filter(({ needs }) => able.get(needs)!.length > 0);

  for (const run of turns.walk(servable.filter(({ due }) => due))) {
    if (![...able].some(([needs, choices]) => choices.some((host) => isReady(host, needs.gpu)))) break;
    const need = run.needs.gpu;
    // A runner gets a run again only if every other that could take it has had its try: one broken runner holds none.
    const untried = able.get(run.needs)!.filter(({ id }) => !run.triedOn.includes(id));
    const choices = untried.length > 0 ? untried : able.get(run.needs)!;
    const ready = choices.find((host) => isReady(host, need));

    // It needs no slot kept: whatever frees the last of its GPUs frees a slot too.
    const host =
      ready ?? choices.reduce((a, b) => (nearest(b, need).length > nearest(a, need).length ? b : a));
    const gpus = nearest(host, need);
    host.freeGpus = host.freeGpus.filter((gpu) => !gpus.includes(gpu));
    if (!ready) continue;
    host.freeSlots--;
    offers.push({ run, runnerId: host.id, gpus: gpus.map(({ uuid }) => uuid), turn: turns.take(run) });
  }
  return { offers, clearsQueue: offers.length > 0 && offers.length === servable.length };
}

/** A scheduler finds the devices itself. */
const isReady = ({ freeSlots, freeGpus, scheduler }: Host, need: GpuNeed) =>
  freeSlots > 0 && (Boolean(scheduler) || chooseGpus(freeGpus, need) !== null);

/** As many of the devices that are needed as the runner has free. */
function nearest({ freeGpus }: Host, need: GpuNeed): Gpu[] {
  for (let gpus = Math.min(need.gpus, freeGpus.length); gpus > 0; gpus--) {
    const chosen = chooseGpus(freeGpus, { ...need, gpus });
    if (chosen) return chosen;
  }
  return [];
}

/** Every waiting run's place, in order. Those that no runner can serve come last, in lines by their reason. */
export function planPlaces<Run extends Plannable>({
  runs,
  hosts,
  turns,
}: QueueState<Run>): Map<Run, QueuePlace> {
  const able = ableHosts(runs, hosts);
  const taking = hosts.filter(({ takesWork }) => takesWork);
  const draining = hosts.filter(({ takesWork }) => !takesWork);
  const reasons = new Map(
    [...able].map(([needs, { length }]) => [needs, length > 0 ? null : whyUnserved(needs, taking, draining)]),
  );

  const places = new Map<Run, QueuePlace>();
  for (const waiting of new Set([null, ...reasons.values()])) {
    const kinds = [...able.keys()].filter((needs) => reasons.get(needs) === waiting);
    const compete = (a: Needs, b: Needs) =>
      waiting !== null || able.get(a)!.some((host) => able.get(b)!.includes(host));
    const rivals = new Map(kinds.map((a) => [a, kinds.filter((b) => compete(a, b))]));
    const ahead = new Map(kinds.map((needs) => [needs, 0]));

    const line = new LabTurns(turns);
    for (const run of line.walk(runs.filter(({ needs }) => ahead.has(needs)))) {
      line.take(run);
      for (const rival of rivals.get(run.needs)!) ahead.set(rival, ahead.get(rival)! + 1);
      places.set(run, { position: ahead.get(run.needs)!, waiting });
    }
  }
  return places;
}
