import { counted } from "@/lib/contracts/amounts";
import type { BackupKey, BackupSummary } from "@/lib/contracts/backup";

const WHERE = {
  secret: "ASSAY_SECRET, or where that was not set, secrets.json in the data folder",
  master: "one of ASSAY_MASTER_KEYS",
};

/** What `--json` prints of any backup. */
export function backupFacts({ manifest, contents }: BackupSummary) {
  const { version, assay, createdAt, migration, keys, unopened } = manifest;
  return { version, assay, createdAt, migration, ...contents, keys, unopened };
}

export const describeContents = ({ manifest, contents }: BackupSummary) =>
  `${counted(contents.rows, "row")} and ${counted(contents.blobs, "file")}, as of ${manifest.createdAt.replace(/\.\d+/, "")}`;

const describeKey = ({ kind, fingerprint, opens }: BackupKey) =>
  `  ${fingerprint}  ${WHERE[kind]}. It opens ${counted(opens, "stored secret")}.`;

export function keysToKeep({ manifest: { keys, unopened } }: BackupSummary): string[] {
  if (keys.length + unopened === 0)
    return ["It holds no key, and needs none: no lab's or remote runner's secret is stored."];
  const lines =
    keys.length > 0 ? ["It holds no key. Keep these keys with it:", ...keys.map(describeKey)] : [];
  if (unopened > 0) {
    lines.push(
      `No key in these settings opens ${counted(unopened, "stored secret")}. Keep the ASSAY_MASTER_KEYS, ASSAY_SECRET or secrets.json that the portal ran with.`,
    );
  }
  return lines;
}

export function keysFound(keys: (BackupKey & { present: boolean })[], unopened: number): string[] {
  const lacking = keys.filter((key) => !key.present);
  const lines = lacking.length === 0 && keys.length > 0 ? ["Every key that it names is here."] : [];
  if (lacking.length > 0) {
    lines.push(
      "KEYS ARE MISSING. Results and files do not need them, but labs' secrets and remote runners do:",
      ...lacking.map(describeKey),
      "Put them in place before you start the portal, or set those secrets again and rotate each runner's.",
    );
  }
  if (unopened > 0)
    lines.push(
      `It was taken without the key of ${counted(unopened, "stored secret")}, so that cannot be checked.`,
    );
  return lines;
}

/** Null if it has every file. */
export function describeLost({ contents: { lost } }: BackupSummary): string | null {
  if (lost.count === 0) return null;
  const some = `${lost.first.slice(0, 3).join(", ")}${lost.count > 3 ? " and others" : ""}`;
  return `The backup lacks ${counted(lost.count, "file")} that the store had lost or damaged when it was taken: ${some}.`;
}
