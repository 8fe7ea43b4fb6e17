import { createHmac } from "node:crypto";
import type { S3Settings } from "@/lib/contracts/s3";
import type { Terms } from "@/lib/db";

interface Given {
  secret: string;
  masterKeys: readonly string[];
  s3: S3Settings | null;
  folder: string;
}

const fingerprint = (key: string) =>
  createHmac("sha256", key).update("assay terms").digest("hex").slice(0, 16);

export const termsOf = ({ secret, masterKeys, s3, folder }: Given): Terms => ({
  secret: fingerprint(secret),
  masterKeys: [...masterKeys, secret].map(fingerprint),
  store: s3 && `s3://${s3.bucket}/${s3.prefix}`,
  folder,
});

const canRead = (reader: Terms, writer: Terms) => reader.masterKeys.includes(writer.masterKeys[0]!);

/** Why the two cannot serve one database, each reason with its fix. */
export function disagreements(ours: Terms, theirs: Terms): string[] {
  const reasons = [];
  if (ours.store === null || theirs.store === null)
    reasons.push(
      "Files in one portal's data folder are out of the other's reach: give both the same ASSAY_S3_ settings.",
    );
  else if (ours.store !== theirs.store)
    reasons.push(
      `It keeps files in ${theirs.store}, and this one in ${ours.store}: give both the same ASSAY_S3_ settings.`,
    );
  if (ours.secret !== theirs.secret) reasons.push("Its secret is another: give both the same ASSAY_SECRET.");
  else if (!canRead(ours, theirs) || !canRead(theirs, ours))
    reasons.push(
      "One could not read the secrets that the other stores: each one's ASSAY_MASTER_KEYS must hold the other's first key.",
    );
  if (ours.folder === theirs.folder)
    reasons.push(
      "One's data folder is a copy of the other's: give each an empty one, and share the secret by ASSAY_SECRET.",
    );
  return reasons;
}
