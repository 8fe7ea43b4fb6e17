import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { addAbortSignal } from "node:stream";
import { Option, type Command } from "commander";
import { counted } from "@/lib/contracts/amounts";
import { hasCode, messageOf, Refusal } from "@/lib/contracts/errors";
import { portalSettings } from "@/lib/env";
import { describeContents, describeLost, backupFacts, keysFound } from "../backup/describe";
import { withProgress } from "../backup/progress";
import { untilInterrupted } from "../interrupt";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";

interface Options extends JsonOption {
  check?: boolean;
  keepRunning?: boolean;
  takeStore?: boolean;
}

async function locate(file: string) {
  if (file === "-" && process.stdin.isTTY)
    throw new Refusal("invalid", "Pipe a backup in, or name its file.");
  const name = file === "-" ? "The standard input" : file;
  async function* read(signal?: AbortSignal) {
    const stream = file === "-" ? process.stdin : createReadStream(file, { highWaterMark: 2 ** 20 });
    try {
      yield* (signal ? addAbortSignal(signal, stream) : stream) as AsyncIterable<Uint8Array>;
    } catch (cause) {
      unreadable(cause);
    }
  }
  function unreadable(cause: unknown): never {
    const reason = hasCode(cause, "ENOENT") ? "there is no such file" : messageOf(cause);
    throw new Refusal("invalid", `${name} cannot be read: ${reason}.`, { cause });
  }
  const found = file === "-" ? null : await stat(file).catch(unreadable);
  if (found?.isDirectory())
    throw new Refusal("invalid", `${file} is a folder. Name the file that \`assay backup\` wrote.`);
  return { name, read, canReadTwice: found?.isFile() === true };
}

async function restore(file: string, { check, json, ...options }: Options): Promise<void> {
  const settings = portalSettings();
  const { name, read, canReadTwice } = await locate(file);
  const { checkBackup, restoreInto } = await import("@/lib/server/backups");
  const readThrough = () => checkBackup(settings, withProgress(read(), "Checked"), name);

  if (check) {
    const checked = await readThrough();
    const { keys, manifest } = checked;
    const lines = [`${name} is whole: ${describeContents(checked)}.`, ...keysFound(keys, manifest.unopened)];
    await printResult(json, { file, ...backupFacts(checked), keys }, lines);
    const lost = describeLost(checked);
    if (lost) throw new Error(lost);
    return;
  }

  // A pipe is checked as it is loaded, and all is undone if it fails.
  if (canReadTwice) await readThrough();
  const restored = await untilInterrupted((signal) =>
    restoreInto(settings, () => withProgress(read(signal), "Restored"), { ...options, name }),
  );
  const { keys, migrated, inFlight, foreignTables } = restored;
  const into = settings.databaseUrl ? "the database in DATABASE_URL" : settings.dataDir;
  const lines = [`Restored ${describeContents(restored)}, into ${into}.`];
  if (migrated.length > 0) lines.push(`Migrated it forward: ${migrated.join(", ")}.`);
  if (inFlight > 0) {
    const fate = options.keepRunning ? "left with the runners" : "queued again";
    lines.push(`${counted(inFlight, "run")} in flight: ${fate}.`);
  }
  await printResult(json, { file, ...backupFacts(restored), keys, migrated, inFlight, foreignTables }, lines);
  const notices = [
    ...keysFound(keys, restored.manifest.unopened),
    foreignTables.length > 0 && `Tables that are not Assay's were left out: ${foreignTables.join(", ")}.`,
    describeLost(restored),
  ];
  for (const line of notices) if (line) notice(line);
}

export function addRestore(program: Command): void {
  program
    .command("restore")
    .description("Fill an empty installation, of either kind of database, from a backup")
    .argument("<file>", "what `assay backup` wrote; - for stdin")
    .addOption(
      new Option("--check", "only check that the backup is whole and that its keys are here").conflicts([
        "keepRunning",
        "takeStore",
      ]),
    )
    .option("--keep-running", "leave runs in flight with their runners: the old portal has not run since")
    .option("--take-store", "use an S3 store that belongs to an installation which is gone for good")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      "\nIt goes where ASSAY_DATA_DIR, DATABASE_URL and the ASSAY_S3_ settings say, before a portal has started there.",
    )
    .addHelpText(
      "after",
      examples("assay restore assay.tar --check", "DATABASE_URL=postgres://db/assay assay restore assay.tar"),
    )
    .action(restore);
}
