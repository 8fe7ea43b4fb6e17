import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { MB } from "@/lib/contracts/amounts";
import { Scrubber } from "@/runner/scrub";
import { printTable } from "./table";

const PIECE_BYTES = 64 * 1024;
const TOTAL_MB = 1024;

const noise = (seed: string, outputLength: number) =>
  createHash("shake256", { outputLength }).update(seed).digest();
const keys = (count: number) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, i) => [
      `KEY_${i}`,
      `sk-${noise(`key ${i}`, 78).toString("base64url")}`,
    ]),
  );

const line = (step: number) =>
  `step ${step} | loss ${(1 / (step + 1)).toFixed(6)} | lr 3e-4 | tokens/s ${step * 37}\n`;
const log = Buffer.from(Array.from({ length: 80_000 }, (_, step) => line(step)).join("")).subarray(0, 4 * MB);

const CASES: [string, Record<string, string>, Buffer][] = [
  ["A training log, 1 key", keys(1), log],
  ["A training log, 20 keys", keys(20), log],
  ["Random bytes, 20 keys", keys(20), noise("bytes", 4 * MB)],
  ["Always nearly a key of 8 KiB", { KEY: `${"a".repeat(8190)}.b` }, Buffer.alloc(4 * MB, "a")],
];

/** Processor time, so that a busy machine changes the figures little. */
function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function speed(megabytes: number, sample: Buffer, take: (piece: Buffer) => unknown): number {
  const started = cpuMs();
  for (let done = 0; done < megabytes * MB; done += PIECE_BYTES)
    take(sample.subarray(done % sample.length).subarray(0, PIECE_BYTES));
  return megabytes / ((cpuMs() - started) / 1000);
}

const baseline = speed(64, log, (piece) => gzipSync(piece));
printTable(
  `Scrubbing ${TOTAL_MB} MB in pieces of 64 KiB. gzip takes the log at ${baseline.toFixed(0)} MB/s.`,
  ["Output", "MB/s", "Times gzip's speed", "Process memory, MB"],
  CASES.map(([name, values, sample]) => {
    const stream = new Scrubber(values).stream();
    const rate = speed(TOTAL_MB, sample, (piece) => stream.write(piece));
    return [name, rate.toFixed(0), (rate / baseline).toFixed(1), (process.memoryUsage.rss() / MB).toFixed(0)];
  }),
);
