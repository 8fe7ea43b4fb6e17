import { randomBytes } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { finished, pipeline } from "node:stream/promises";
import { constants, createGunzip, createGzip } from "node:zlib";
import { pack } from "tar-stream";
import { openDiskBlobs } from "@/lib/blobs/disk";
import { formatBytes, formatCount } from "@/lib/contracts/amounts";
import { WORKSPACE_LIMITS } from "@/lib/contracts/bundle-limits";
import { changesBetween, NOTHING } from "@/lib/services/workspaces/compare";
import { readExcerpt } from "@/lib/services/workspaces/excerpt";
import { Shelf } from "@/lib/services/workspaces/shelf";
import { describeStored, leafAt, pageOfFolder } from "@/lib/services/workspaces/tree";
import { printTable } from "./table";

const { maxFiles, maxBytes } = WORKSPACE_LIMITS;
const FILE_BYTES = Math.floor(maxBytes / maxFiles);

/** The largest workspace there can be, with every file in one folder. */
async function writeLargest(file: string): Promise<void> {
  const content = Buffer.from(`${randomBytes(40).toString("hex")}\n`.repeat(FILE_BYTES).slice(0, FILE_BYTES));
  const tar = pack();
  const gzip = createGzip({ level: constants.Z_BEST_SPEED });
  const written = pipeline(tar as AsyncIterable<Uint8Array>, gzip, createWriteStream(file));
  for (let index = 0; index < maxFiles; index++) {
    const header = { name: `file-${String(index).padStart(6, "0")}`, pax: { mtime: "1.000000" } };
    await new Promise((resolve) => tar.entry(header, content, resolve));
  }
  tar.finalize();
  await written;
}

async function measure(step: string, work: () => unknown) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  const turn = () => new Promise((resolve) => setTimeout(resolve, 5));
  delay.enable();
  await turn();
  const began = performance.now();
  await work();
  const ms = performance.now() - began;
  await turn();
  delay.disable();
  return { step, ms, usualMs: delay.percentile(99) / 1e6, longestMs: delay.max / 1e6 };
}

const dir = await mkdtemp(path.join(tmpdir(), "assay-bench-"));
try {
  const blobs = await openDiskBlobs(dir);
  const file = path.join(blobs.scratchDir, "archive");
  await writeLargest(file);
  const archive = { blob: "0".repeat(64), archiveBytes: (await stat(file)).size, kind: "workspace" } as const;
  const baseline = await measure("Baseline: gunzip alone", () =>
    finished(
      createReadStream(file)
        .pipe(createGunzip({ chunkSize: 256 * 1024 }))
        .resume(),
    ),
  );
  await blobs.put(file, archive.blob);

  const shelf = new Shelf();
  const borrow = () => shelf.borrow(blobs, archive);
  const steps = [baseline, await measure("Open it, once", borrow)];
  const { root, contents } = await borrow();
  const last = leafAt(root, `file-${maxFiles - 1}`);
  if (last?.kind !== "file") throw new Error("The archive's last file was not found.");
  steps.push(
    await measure("List its last page", () =>
      pageOfFolder(root, { offset: maxFiles - 200, limit: 200 }, describeStored),
    ),
    await measure("Read its last file", () => readExcerpt(contents, last, "beginning")),
    await measure("Compare it with an empty start", () => changesBetween(NOTHING, root)),
  );
  await contents.close();

  printTable(
    `A workspace of ${formatCount(root.totals.files)} files and ${formatBytes(root.totals.bytes)}. Peak memory: ${formatBytes(process.resourceUsage().maxRSS * 1024)}`,
    ["Step", "ms", "To the baseline", "Others wait, p99 ms", "At most, ms"],
    steps.map(({ step, ms, usualMs, longestMs }) => [
      step,
      ms.toFixed(1),
      (ms / baseline.ms).toPrecision(2),
      usualMs.toFixed(0),
      longestMs.toFixed(0),
    ]),
  );
} finally {
  await rm(dir, { recursive: true, force: true });
}
