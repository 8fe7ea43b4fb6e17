import { constants, openAsBlob, rmSync, type Stats } from "node:fs";
import { access, mkdtemp, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AGENT_MANIFEST } from "@/lib/contracts/agent";
import { AGENT_LIMITS } from "@/lib/contracts/bundle-limits";
import { hasCode, Refusal } from "@/lib/contracts/errors";
import { readAgent } from "@/lib/formats/agent-manifest";
import { freezeFolder } from "@/lib/formats/bundle";
import { formatBytes, quote } from "@/lib/formats/wording";
import { onInterrupt } from "../interrupt";
import { notice } from "../terminal/output";

const EXPECTED = `Give the folder that holds ${AGENT_MANIFEST}, or a zip or tar.gz of it.`;

/** Lends `use` the agent at `path` as an archive that is read from disk as it is sent. */
export async function withArchive<Result>(path: string, use: (archive: Blob) => Promise<Result>) {
  const found = await inspect(path);
  if (found.isDirectory()) return withFrozenFolder(path, use);
  if (!found.isFile()) throw new Refusal("invalid", `${quote(path)} is a pipe or a device. ${EXPECTED}`);
  if (found.size > AGENT_LIMITS.maxUploadBytes) {
    throw new Refusal(
      "too-large",
      `${quote(path)} is ${formatBytes(found.size)}, over the limit of ${formatBytes(AGENT_LIMITS.maxUploadBytes)} for an agent. Leave out data and model weights.`,
    );
  }
  return use(await openAsBlob(path));
}

async function inspect(path: string): Promise<Stats> {
  try {
    await access(path, constants.R_OK);
    return await stat(path);
  } catch (cause) {
    let reason = `does not exist. ${EXPECTED}`;
    if (hasCode(cause, "EACCES", "EPERM")) reason = "cannot be read. Check its permissions.";
    throw new Refusal("invalid", `${quote(path)} ${reason}`, { cause });
  }
}

async function withFrozenFolder<Result>(folder: string, use: (archive: Blob) => Promise<Result>) {
  const scratchDir = await mkdtemp(join(tmpdir(), "assay-"));
  const tidy = () => rmSync(scratchDir, { recursive: true, force: true, maxRetries: 3 });
  return onInterrupt(tidy, async () => {
    const bundle = await freezeFolder(folder, { scratchDir, limits: AGENT_LIMITS, manifest: AGENT_MANIFEST });
    // Only for its refusals: the portal reads the manifest too, and sends back the same notices.
    await readAgent(bundle);
    bundle.notices.forEach(notice);
    return use(await openAsBlob(bundle.archivePath));
  }).finally(tidy);
}
