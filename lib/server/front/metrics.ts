import { statfs } from "node:fs/promises";
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import { blobStoreAnswers, queueFigures } from "@/lib/services/upkeep/figures";
import { version } from "../../../package.json";
import type { PortalLog } from "../log";
import { isHit } from "../replies";
import type { HttpExchange } from "./admit";
import type { PortalState } from "./probes";
import { METHODS } from "./routes";

const SECONDS = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60];

/** Each is assay_NAME. One that cannot be read is left out of that scrape, so that it is never taken for a 0. */
const GAUGES = {
  ready: "1 if this portal has started, is not stopping, and has its database.",
  database_up: "1 if the database answered this scrape.",
  blob_store_up: "1 if the blob store answered this scrape.",
  data_folder_free_bytes: "Room on the disk of this portal's data folder.",
  http_requests_open: "Requests that this portal is answering.",
  runs_waiting: "Runs that wait for a runner.",
  oldest_waiting_run_seconds: "How long the run that has waited longest has been due.",
  runs_held: "Runs that are held for a maintainer after faults of ours.",
  attempts_live: "Attempts that hold a lease.",
  runners_online: "Runners that have said hello lately.",
  runner_slots: "The slots of the runners that are online.",
} as const;

type Readings = Partial<Record<keyof typeof GAUGES, number>>;

interface Sources {
  standing: PortalState;
  log: PortalLog;
  dataDir: string;
  openRequests: () => number;
}

async function takeReadings({ standing, dataDir, openRequests }: Sources): Promise<Readings> {
  const { ctx } = standing;
  const [queue, blobs, disk] = await Promise.all([
    ctx && queueFigures(ctx),
    ctx && blobStoreAnswers(ctx),
    statfs(dataDir).catch(() => null),
  ]);
  return {
    ...queue,
    ready: Number(standing.phase === "serving" && queue !== null),
    http_requests_open: openRequests(),
    ...(ctx && { database_up: Number(queue !== null), blob_store_up: Number(blobs) }),
    ...(disk && { data_folder_free_bytes: disk.bavail * disk.bsize }),
  };
}

export function createMetrics(sources: Sources) {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  // Gauges with a counter's name, which Prometheus's own check refuses. Each repeats another.
  for (const kind of ["handles", "requests", "resources"])
    registry.removeSingleMetric(`nodejs_active_${kind}_total`);

  new Gauge({
    name: "assay_build_info",
    help: "Assay's version.",
    labelNames: ["version"],
    registers,
  }).set({ version }, 1);
  new Counter({
    name: "assay_logged_errors_total",
    help: "Lines logged as errors.",
    registers,
    collect() {
      this.reset();
      this.inc(sources.log.tally.errors);
    },
  });
  const requests = new Counter({
    name: "assay_http_requests_total",
    help: "Requests answered. Status 499 is one whose client left first.",
    labelNames: ["method", "route", "status"],
    registers,
  });
  const hits = new Counter({
    name: "assay_http_cache_hits_total",
    help: "Requests answered from the page cache.",
    registers,
  });
  const durations = new Histogram({
    name: "assay_http_request_duration_seconds",
    help: "The time from a request's headers to the end of its reply.",
    labelNames: ["route"],
    buckets: SECONDS,
    registers,
  });

  return {
    contentType: registry.contentType,

    count(
      { request: { method = "" }, response, route }: HttpExchange,
      status: number,
      seconds: number,
    ): void {
      requests.inc({ method: METHODS.includes(method) ? method : "other", route: route.name, status });
      durations.observe({ route: route.name }, seconds);
      if (isHit(response)) hits.inc();
    },

    async read(): Promise<string> {
      const now = new Registry();
      for (const [name, value] of Object.entries(await takeReadings(sources))) {
        const help = GAUGES[name as keyof Readings];
        new Gauge({ name: `assay_${name}`, help, registers: [now] }).set(value);
      }
      return Registry.merge([now, registry]).metrics();
    },
  };
}
export type ServerMetrics = ReturnType<typeof createMetrics>;
