import {
  chownSync,
  createReadStream,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { AGENT_LIMITS } from "@/lib/contracts/bundle-limits";
import { isRefusal } from "@/lib/contracts/errors";
import { freezeUpload, unpackBundle } from "..";
import { chunked } from "./archives";

export function tempDir() {
  const dir = mkdtempSync(join(tmpdir(), "assay-bundle-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Each value is a file's content, `{ linkTo }`, or null for an empty folder. */
export function folderOf(entries) {
  const dir = tempDir();
  for (const [path, value] of Object.entries(entries)) {
    const file = join(dir, path);
    mkdirSync(value === null ? file : dirname(file), { recursive: true });
    if (value?.linkTo) symlinkSync(value.linkTo, file);
    else if (value !== null) writeFileSync(file, value);
  }
  return dir;
}

export const optionsWith = (limits = {}) => ({
  scratchDir: tempDir(),
  limits: { ...AGENT_LIMITS, ...limits },
  manifest: "agent.toml",
});

export const upload = (bytes, limits) => freezeUpload(chunked(bytes), optionsWith(limits));

export const pathsOf = (bundle) => bundle.files.map(({ path }) => path);

export async function unpacked(bundle, { kind = "agent", limits = AGENT_LIMITS } = {}) {
  const destination = join(tempDir(), "out");
  await unpackBundle(createReadStream(bundle.archivePath), destination, { kind, hash: bundle.hash, limits });
  return destination;
}

/** Runs `freeze`, requires a refusal and a clean scratch folder, and gives "code: message". */
export async function cleanRefusal(freeze, limits) {
  const options = optionsWith(limits);
  const outcome = await freeze(options).catch((error) => error);
  expect(outcome).toSatisfy(isRefusal);
  expect(readdirSync(options.scratchDir)).toEqual([]);
  return `${outcome.code}: ${outcome.message}`;
}

/** Permissions do not bind root, so for root this runs `action` as nobody, who is given the folders. */
export async function withoutPrivilege(folders, action) {
  if (process.geteuid() !== 0) return action();
  const NOBODY = 65_534;
  for (const folder of folders) chownSync(folder, NOBODY, NOBODY);
  process.seteuid(NOBODY);
  try {
    return await action();
  } finally {
    process.seteuid(0);
  }
}
