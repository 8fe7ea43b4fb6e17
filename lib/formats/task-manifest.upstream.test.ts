import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTaskManifest } from "./task-manifest";
import { sharedPath } from "./testing/shared";

const AARRI = sharedPath("upstream/aarri");
const slugs = readdirSync(AARRI, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

test("there are AARRI tasks to read", () => {
  expect(slugs.length).toBeGreaterThan(0);
});

test.each(slugs)("AARRI's %s is read unchanged", (slug) => {
  const bytes = readFileSync(join(AARRI, slug, "task.toml"));
  // Found by pattern, so that the expected values owe nothing to the reader under test.
  const written = (table, key) =>
    JSON.parse(new RegExp(`^\\[${table}\\][^]*?^${key} = (.*)$`, "m").exec(bytes.toString())?.[1] ?? "null");

  expect(readTaskManifest(bytes, slug)).toMatchObject({
    title: slug,
    isolation: "shared",
    category: written("metadata", "category"),
    agentTimeoutSec: written("agent", "timeout_sec"),
    verifierTimeoutSec: written("verifier", "timeout_sec"),
    setupTimeoutSec: written("environment", "build_timeout_sec"),
    cpus: written("environment", "cpus"),
    memoryMb: written("environment", "memory_mb"),
    storageMb: written("environment", "storage_mb"),
    gpus: written("environment", "gpus") ?? 0,
    subtasks: [{ slug: "main", primary: true, metrics: [{ key: "reward" }] }],
  });
});
