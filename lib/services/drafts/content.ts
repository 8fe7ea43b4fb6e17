import { createReadStream } from "node:fs";
import type { DraftEdit, FileEdit } from "@/lib/contracts/api/drafts";
import type { BundleLimits } from "@/lib/contracts/bundle-limits";
import { TASK_MANIFEST } from "@/lib/contracts/task";
import { amendBundle, freezeUpload, type Amendment, type FrozenBundle } from "@/lib/formats/bundle";
import { writeDetails } from "@/lib/formats/task-details";
import { readTask } from "@/lib/formats/task-manifest";
import { quote } from "@/lib/formats/wording";
import { compareText } from "@/lib/scoring";
import { readBundledTask, type BundledTask } from "../benchmarks/bundled-task";
import { transact, type Context, type Transaction } from "../context";
import { putBlob } from "../storage/shared-blobs";

type Chunks = AsyncIterable<Uint8Array>;

const LISTED_FILES = 1000;

export const freezing = ({ blobs }: Context, limits: BundleLimits) => ({
  scratchDir: blobs.scratchDir,
  limits,
  manifest: TASK_MANIFEST,
});

export const uploaded = (ctx: Context, archive: Chunks, limits: BundleLimits) =>
  freezeUpload(archive, freezing(ctx, limits));

function amendmentsOf(files: readonly FileEdit[], notices: string[]): Amendment[] {
  return files.map((file) => {
    if ("base64" in file) return [file.path, Buffer.from(file.base64, "base64")];
    const { path, text } = file;
    if (text === null) return [path, null];
    const isScript = path.endsWith(".sh") || /^\uFEFF?#!/.test(text);
    const saved = isScript ? text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n") : text;
    if (saved !== text)
      notices.push(`${quote(path)} was saved as a shell reads it: LF line ends, no byte-order mark.`);
    return [path, Buffer.from(saved)];
  });
}

/** The task in a canonical archive, with its files and then its details changed. */
export async function edited(
  ctx: Context,
  archive: Chunks,
  slug: string,
  { files, details }: Pick<DraftEdit, "files" | "details">,
  limits: BundleLimits,
): Promise<FrozenBundle> {
  const options = freezing(ctx, limits);
  const notices: string[] = [];
  const written = await amendBundle(archive, amendmentsOf(files, notices), options);
  let result: FrozenBundle | undefined;
  try {
    const { spec } = await readTask(written, slug);
    const manifest = await writeDetails(written, spec, details);
    result = manifest
      ? await amendBundle(createReadStream(written.archivePath), [[manifest.path, manifest.content]], options)
      : written;
    return { ...result, notices: [...notices, ...(manifest?.notices ?? [])] };
  } finally {
    if (result !== written) await written.dispose();
  }
}

/** So that a folder of data does not crowd out the grader. */
function listed({ files }: FrozenBundle) {
  const depth = ({ path }: { path: string }) => path.split("/").length;
  const isInWorkspace = ({ path }: { path: string }) => Number(path.startsWith("environment/"));
  return files
    .toSorted((a, b) => depth(a) - depth(b) || isInWorkspace(a) - isInWorkspace(b))
    .slice(0, LISTED_FILES)
    .sort((a, b) => compareText(a.path, b.path));
}

const columnsOf = (ctx: Context, { hash, spec, instruction, bundle }: BundledTask) => ({
  ...{ hash, spec, instruction },
  ...{ blob: bundle.archiveSha256, archiveBytes: bundle.archiveBytes },
  ...{ fileCount: bundle.files.length, files: listed(bundle) },
  updatedAt: ctx.clock.now(),
});

export type Content = ReturnType<typeof columnsOf>;

/** Stores a bundle that reads as a task, if `write` succeeds in naming it in a row. Either way it disposes of the bundle. */
export async function saveContent<Result>(
  ctx: Context,
  slug: string,
  bundle: FrozenBundle,
  write: (ctx: Transaction, content: Content) => Promise<Result>,
): Promise<Result> {
  try {
    const content = columnsOf(ctx, await readBundledTask(slug, bundle));
    const result = await transact(ctx, async (ctx) => {
      const result = await write(ctx, content);
      await putBlob(ctx, bundle.archivePath, content.blob);
      return result;
    });
    await ctx.blobs.clearDoubt(content.blob);
    return result;
  } finally {
    await bundle.dispose();
  }
}
