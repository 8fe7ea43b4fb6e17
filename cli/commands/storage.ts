import { Argument, type Command } from "commander";
import { z } from "zod";
import { counted, formatBytes, formatCount } from "@/lib/contracts/amounts";
import { retentionDaysSchema, type Collection, type StorageView } from "@/lib/contracts/api/storage";
import { Refusal } from "@/lib/contracts/errors";
import { EXPIRING_KINDS, formatAmount, KIND_NAMES, type ExpiringKind } from "@/lib/contracts/retention";
import { portalSettings } from "@/lib/env";
import { parseBy } from "../arguments";
import { connectWithToken } from "../portal/connect";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { printResult } from "../terminal/output";
import { pacedNotice } from "../terminal/progress";
import { table } from "../terminal/table";

const AMOUNTS = ["expired", "removed", "recent", "inherited"] as const;
const SHOWN_MISSING = 10;

const readDays = parseBy(z.string().transform(Number).pipe(retentionDaysSchema));
const parseDays = (text: string) => (text === "forever" ? text : readDays(text));

type CollectOptions = JsonOption & { dryRun?: boolean; inherited?: boolean };

export function addStorage(program: Command): void {
  const storage = program
    .command("storage")
    .description("See what files a portal keeps, and clear out the rest")
    .addHelpText("after", examples("assay storage status", "assay storage collect --dry-run"));

  storage
    .command("status")
    .description("Show the store, how much of each kind it holds, and the retention rules")
    .addHelpText("after", examples("assay storage status"))
    .addOption(jsonOption())
    .action(async ({ json }: JsonOption) => {
      const view = await (await connectWithToken()).api("GET /storage", {});
      await printResult(json, view, describeStorage(view));
    });

  storage
    .command("keep")
    .description("Set how long a kind of file outlives its run, if no board, regrade or review needs it")
    .addArgument(new Argument("<kind>", "the kind of file").choices(EXPIRING_KINDS))
    .argument("<days>", 'a number of days, or "forever"', parseDays)
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples("assay storage keep checkpoint 14", "assay storage keep workspace forever"),
    )
    .action(async (kind: ExpiringKind, days: number | "forever", { json }: JsonOption) => {
      const body = { days: { [kind]: days === "forever" ? null : days } };
      const view = await (await connectWithToken()).api("PATCH /storage", { body });
      await printResult(json, view, describeStorage(view));
    });

  storage
    .command("collect")
    .description("Remove expired files and those that nothing names, and look for missing ones")
    .option("--dry-run", "say what would go, and remove nothing")
    .option("--inherited", "also remove unnamed files from before this database had the store")
    .addHelpText("after", examples("assay storage collect --dry-run", "assay storage collect"))
    .addOption(jsonOption())
    .action(async ({ json, dryRun = false, inherited = false }: CollectOptions) => {
      const total = await collect(dryRun, inherited);
      await printResult(json, { dryRun, ...total }, describeCollection(total, dryRun));
      const { missing } = total;
      if (missing.length === 0) return;
      throw new Refusal(
        "conflict",
        `The store lacks ${counted(missing.length, "file")} that the database names. Restore from a backup: ${missing.slice(0, SHOWN_MISSING).join(", ")}${missing.length > SHOWN_MISSING ? " and more, which --json lists" : ""}.`,
      );
    });

  storage
    .command("adopt")
    .summary("Move a stopped portal to the store that its settings name")
    .description(
      "With every portal stopped, and with their settings: copy what the store lacks from the data folder, and mark the store as this database's.",
    )
    .option("--force", "go on though the store is another installation's, or files are missing")
    .addHelpText("after", examples("ASSAY_S3_BUCKET=assay-files assay storage adopt"))
    .addOption(jsonOption())
    .action(async ({ json, force = false }: JsonOption & { force?: boolean }) => {
      const { adoptConfiguredStore } = await import("@/lib/server/adopt-store");
      const tell = pacedNotice();
      const onProgress = (files: number) => tell(`Looked at ${counted(files, "file")} so far.`);
      const result = await adoptConfiguredStore(portalSettings(), { force, onProgress });
      const { place, files, copied, missing } = result;
      await printResult(json, result, [
        `This database now keeps its files in ${place}.`,
        `Of its ${counted(files, "file")}, copied from the data folder: ${formatCount(copied)}. Missing: ${formatCount(missing.length)}.`,
      ]);
    });
}

async function collect(dryRun: boolean, inherited: boolean): Promise<Collection> {
  const { api } = await connectWithToken();
  const step = (after: string) => api("POST /storage/collect", { body: { dryRun, inherited, after } });
  const total = await step("");
  const tell = pacedNotice();
  for (let steps = 1; total.next !== null; steps++) {
    tell(`Looked through ${counted(steps, "batch", "batches")} of files so far.`);
    const more = await step(total.next);
    for (const name of AMOUNTS) {
      total[name].files += more[name].files;
      total[name].bytes += more[name].bytes;
    }
    total.abortedUploads += more.abortedUploads;
    total.missing.push(...more.missing);
    total.next = more.next;
  }
  return total;
}

function describeStorage({ store, kinds, heldFor, collectedAt }: StorageView): string[] {
  const rows = kinds.map(({ kind, files, bytes, days, due }) => [
    ...[KIND_NAMES[kind], formatCount(files), formatBytes(bytes)],
    ...(days === null ? ["for good"] : [counted(days, "day"), formatAmount(due)]),
  ]);
  return [
    `Store: ${store.place}`,
    `Last daily collection: ${collectedAt ?? "none yet"}${heldFor ? `. No file is removed during ${heldFor}.` : ""}`,
    "",
    ...table([["Kind", "Archives", "Size", "Kept", "Due to expire"], ...rows], (at) => at === 1 || at === 2),
  ];
}

function describeCollection(
  { expired, removed, recent, inherited, abortedUploads }: Collection,
  dryRun: boolean,
) {
  return table([
    [dryRun ? "Would expire" : "Expired", formatAmount(expired)],
    [dryRun ? "Unnamed, would be removed" : "Unnamed, removed", formatAmount(removed)],
    ...(recent.files > 0 ? [["Unnamed, left for a day", formatAmount(recent)]] : []),
    ...(inherited.files > 0 ? [["Unnamed, left without --inherited", formatAmount(inherited)]] : []),
    ...(abortedUploads > 0 ? [["Unfinished uploads given up", formatCount(abortedUploads)]] : []),
  ]);
}
