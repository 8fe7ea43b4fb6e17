import { constants, openAsBlob, rmSync, type Stats } from "node:fs";
import { access, mkdtemp, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AGENT_MANIFEST } from "@/lib/contracts/agent";
import { AGENT_LIMITS, type BundleLimits } from "@/lib/contracts/bundle-limits";
import { hasCode, Refusal } from "@/lib/contracts/errors";
import { readAgent } from "@/lib/formats/agent-manifest";
import { freezeFolder, type FrozenBundle } from "@/lib/formats/bundle";
import { formatBytes, quote } from "@/lib/formats/wording";
import { onInterrupt } from "../interrupt";
import { notice } from "../terminal/output";
import { stillWorking } from "../terminal/progress";

export interface Sent {
  /** Such as "an agent". */
  noun: string;
  manifest: string;
  limits: BundleLimits;
  /** Only for its refusals: the portal reads the manifest too, and sends back the same notices. */
  read(bundle: FrozenBundle): Promise<unknown>;
}

const AGENT: Sent = { noun: "an agent", manifest: AGENT_MANIFEST, limits: AGENT_LIMITS, read: readAgent };

const expected = ({ manifest }: Sent) => `Give the folder that holds ${manifest}, or a zip or tar.gz of it.`;

/** Lends `use` what is at `path` as an archive that is read from disk as it is sent. */
export async function withArchive<Result>(
  path: string,
  use: (archive: Blob) => Promise<Result>,
  sent = AGENT,
) {
  const found = await inspect(path, sent);
  if (found.isDirectory()) return withFrozenFolder(path, use, sent);
  if (!found.isFile())
    throw new Refusal("invalid", `${quote(path)} is a pipe or a device. ${expected(sent)}`);
  if (found.size > sent.limits.maxUploadBytes) {
    throw new Refusal(
      "too-large",
      `${quote(path)} is ${formatBytes(found.size)}, over the limit of ${formatBytes(sent.limits.maxUploadBytes)} for ${sent.noun}. Leave out data and model weights.`,
    );
  }
  return use(await openAsBlob(path));
}

async function inspect(path: string, sent: Sent): Promise<Stats> {
  try {
    await access(path, constants.R_OK);
    return await stat(path);
  } catch (cause) {
    let reason = `does not exist. ${expected(sent)}`;
    if (hasCode(cause, "EACCES", "EPERM")) reason = "cannot be read. Check its permissions.";
    throw new Refusal("invalid", `${quote(path)} ${reason}`, { cause });
  }
}

async function withFrozenFolder<Result>(folder: string, use: (archive: Blob) => Promise<Result>, sent: Sent) {
  const scratchDir = await mkdtemp(join(tmpdir(), "assay-"));
  const tidy = () => rmSync(scratchDir, { recursive: true, force: true, maxRetries: 3 });
  return onInterrupt(tidy, async () => {
    const bundle = await stillWorking(
      `Packing ${quote(folder)}`,
      freezeFolder(folder, { scratchDir, limits: sent.limits, manifest: sent.manifest }),
    );
    await sent.read(bundle);
    bundle.notices.forEach(notice);
    return use(await openAsBlob(bundle.archivePath));
  }).finally(tidy);
}
