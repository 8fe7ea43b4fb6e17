import { ApiError } from "@/lib/client/api";
import { readForImport } from "@/lib/client/read-for-import";
import type { ImportReport, ImportRequest, NewBenchmark } from "@/lib/contracts/api/imports";
import { messageOf, Refusal, REFUSAL_STATUS } from "@/lib/contracts/errors";
import { scrubReferences } from "@/lib/formats/results/scrub";
import { connectWithToken } from "../portal/connect";
import { isOutage } from "../portal/retry";
import { referencesAt, sourcesAt } from "../results/sources";
import type { JsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";
import { describeImport } from "./describe";

interface Settings extends Pick<NewBenchmark, "name" | "summary" | "floor"> {
  reference?: string;
  normalize?: NewBenchmark["normalization"];
  stat?: NewBenchmark["defaultStat"];
}

interface Options extends JsonOption, Settings, Omit<ImportRequest, "results" | "create" | "private"> {
  entry?: string;
  metric?: string;
  private?: boolean;
  dryRun?: boolean;
  create?: boolean;
}

export async function importFiles(paths: string[], options: Options): Promise<void> {
  const { benchmark, lab, track, source, entry, metric, dryRun = false, json } = options;
  const create = await newBenchmark(paths, options);
  const portal = await connectWithToken();
  const { results, notices } = await readForImport(await sourcesAt(paths), { entry, metric });
  notices.forEach(notice);

  const body = { benchmark, lab, track, source, private: options.private, results, create };
  const report = await portal.api(dryRun ? "POST /imports/check" : "POST /imports", { body }).catch(explain);
  report.notices.forEach(notice);
  await printResult(json, { ...report, notices: [...notices, ...report.notices] }, [
    ...describeImport(report, dryRun),
    ...(dryRun ? [] : addresses(portal.url, report)),
  ]);
  if (dryRun) notice("This was a dry run: nothing was imported.");
}

async function newBenchmark(paths: string[], options: Options): Promise<NewBenchmark | undefined> {
  const { name, summary, reference, normalize, floor, stat } = options;
  if (options.create) {
    const references =
      reference === undefined ? undefined : scrubReferences(await referencesAt(reference, paths));
    return { name, summary, normalization: normalize, floor, defaultStat: stat, references };
  }
  const settings = Object.entries({ name, summary, reference, normalize, floor, stat });
  const [flag] = settings.find(([, value]) => value !== undefined) ?? [];
  if (flag === undefined) return undefined;
  const instead = flag === "name" ? " To name the entry, use --entry." : "";
  throw new Refusal("invalid", `--${flag} is a setting of a new benchmark, so it needs --create.${instead}`);
}

function explain(cause: unknown): never {
  // Results that contradict what is stored are bad input, and have its exit code.
  if (cause instanceof ApiError && cause.status === REFUSAL_STATUS.conflict)
    throw new Refusal("invalid", cause.message, { cause });
  if (!isOutage(cause)) throw cause;
  throw new Refusal(
    "unavailable",
    `${messageOf(cause)} Repeating an import is safe: no run is added twice.`,
    {
      cause,
    },
  );
}

function addresses(url: string, { benchmark, entries }: ImportReport): string[] {
  const hidden = entries.filter(({ visibility }) => visibility === "private");
  return [
    ...hidden.map(({ id, name }) => `${name} is private until you publish it at ${url}/entries/${id}`),
    `${url}/benchmarks/${benchmark.slug}`,
  ];
}
