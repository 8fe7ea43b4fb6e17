import { Option, type Command } from "commander";
import { localUrl } from "@/lib/contracts/address";
import { formatBytes } from "@/lib/contracts/amounts";
import { isRefusal, messageOf, Refusal } from "@/lib/contracts/errors";
import { clientSettings, portalSettings, type PortalSettings } from "@/lib/env";
import { namesOwnInstallation } from "@/lib/env/installation";
import { describeContents, describeLost, backupFacts, keysToKeep } from "../backup/describe";
import type { Save } from "../backup/save";
import { connectWithToken, openPortal, type Portal } from "../portal/connect";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";

interface Options extends JsonOption {
  from?: "here" | "portal";
  force?: boolean;
}

async function throughApi({ url, api }: Portal, save: Save) {
  const { body } = await api("POST /backups", {});
  async function* bytes() {
    try {
      yield* body as AsyncIterable<Uint8Array>;
    } catch (cause) {
      const message = `The backup from ${url} broke off, and nothing was saved. The portal's log says why.`;
      throw new Refusal("unavailable", message, { cause });
    }
  }
  return { ...(await save(bytes())), from: url };
}

/** The portal that is running on these settings. */
async function ownPortal({ host, port, adminToken, dataDir }: PortalSettings): Promise<Portal> {
  if (!clientSettings().url && adminToken && port !== 0)
    return openPortal(localUrl(host, port), { token: adminToken, source: "ASSAY_ADMIN_TOKEN" });
  return connectWithToken().catch((cause: unknown) => {
    if (!isRefusal(cause)) throw cause;
    const why = `A portal is running on ${dataDir}, so either stop it or ask it for the backup as a maintainer.`;
    throw new Refusal(cause.code, `${why} ${messageOf(cause)}`, { cause });
  });
}

async function take(save: Save, from: Options["from"]) {
  const named = from === "here" || (!from && namesOwnInstallation());
  if (from === "portal" || (!named && clientSettings().url))
    return throughApi(await connectWithToken(), save);

  const settings = portalSettings();
  const { hasDatabase } = await import("@/lib/server/database");
  const { backUpStopped } = await import("@/lib/server/backups");
  if (!hasDatabase(settings)) {
    const missing = `There is no database in ${settings.dataDir}. Set ASSAY_DATA_DIR or DATABASE_URL as the portal has them.`;
    if (from === "here" || (named && !clientSettings().url)) throw new Refusal("invalid", missing);
    const portal = await connectWithToken().catch((cause: unknown) => {
      throw new Refusal("invalid", `${missing} For a portal elsewhere: ${messageOf(cause)}`, { cause });
    });
    return throughApi(portal, save);
  }
  const saved = await backUpStopped(settings, save);
  if (saved)
    return { ...saved, from: settings.databaseUrl ? "the database in DATABASE_URL" : settings.dataDir };
  return throughApi(await ownPortal(settings), save);
}

async function backUp(file: string, { from, force = false, json }: Options): Promise<void> {
  if (file === "-" && json) throw new Refusal("invalid", "--json needs the standard output. Name a file.");
  const { savingTo } = await import("../backup/save");
  const saved = await savingTo(file, force, (save) => take(save, from));
  const lines = [
    `Backed up ${saved.from}${file === "-" ? "" : ` to ${saved.file}`} (${formatBytes(saved.bytes)}): ${describeContents(saved)}.`,
    ...keysToKeep(saved),
  ];
  if (file === "-") lines.forEach(notice);
  else
    await printResult(
      json,
      { file: saved.file, from: saved.from, bytes: saved.bytes, ...backupFacts(saved) },
      lines,
    );
  const lost = describeLost(saved);
  const kept = saved.file === file ? "" : ` ${file} may hold what it lacks, and was not replaced.`;
  if (lost) throw new Error(`${lost} It holds all else, and can be restored.${kept}`);
}

export function addBackup(program: Command): void {
  program
    .command("backup")
    .description("Save a whole installation, with its files, as of one moment")
    .argument("<file>", "the tar to write; - for stdout")
    .addOption(
      new Option(
        "--from <where>",
        "this machine's settings, or the portal that you are signed in to",
      ).choices(["here", "portal"]),
    )
    .option("--force", "replace the file, unless it may hold something that the new backup lacks")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      "\nIt reads ASSAY_DATA_DIR and DATABASE_URL itself when the portal is stopped, and asks the portal, as a\nmaintainer, when it runs. A backup holds everything private but the keys, which it names.",
    )
    .addHelpText(
      "after",
      examples("assay backup assay.tar", "assay backup - | gpg -e -r ops > assay.tar.gpg"),
    )
    .action(backUp);
}
