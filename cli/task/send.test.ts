import { appendFileSync, existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { ok } from "@/lib/services/testing/caller";
import { addBenchmark } from "@/lib/services/testing/fixtures";
import { usePortal } from "@/lib/services/testing/portal";
import { runCommand } from "../testing/run-command";

const portal = usePortal();
afterEach(() => vi.unstubAllEnvs());

const task = async (...args) => JSON.parse((await runCommand("task", ...args, "--json")).stdout);

test("a task goes from a folder to the portal and back, for a maintainer and for a lab", async () => {
  const scratch = tempDir();
  const at = (...names) => path.join(scratch, ...names);
  const send = (verb, dir, ...args) => task(verb, at(dir), "--benchmark", "bench", ...args);
  await addBenchmark(portal.ctx);
  vi.stubEnv("ASSAY_URL", portal.url);
  vi.stubEnv("ASSAY_TOKEN", portal.maintainer.headers.authorization.split(" ")[1]);
  await task("init", at("points"), "--title", 'The "points"');
  await expect(task("init", at("points"))).rejects.toThrow(/already has task.toml/);

  const first = await send("upload", "points");
  expect(first).toMatchObject({
    task: "points",
    state: "draft",
    problems: [],
    spec: { title: 'The "points"' },
  });
  appendFileSync(at("points", "instruction.md"), "More.\n");
  await expect(send("upload", "points")).rejects.toThrow(/add --replace/);
  const second = await send("upload", "points", "--replace", "--check");
  expect(second).toMatchObject({ id: first.id, check: "running" });

  await expect(task("download", second.url, at("points"))).rejects.toThrow(/not an empty folder/);
  await task("download", `${second.url}?tab=files&path=tests/test.sh`, at("My copy"));
  expect(readFileSync(at("My copy", "instruction.md"), "utf8")).toMatch(/More.\n$/);
  await expect(send("upload", "My copy")).rejects.toThrow(/Give one with --task/);

  const { token } = await ok((await portal.lab("a")).post("/labs/a/tokens", { name: "ci" }));
  vi.stubEnv("ASSAY_TOKEN", token);
  await expect(send("upload", "points")).rejects.toThrow(/Only a maintainer/);
  await expect(task("download", second.id, at("stolen"))).rejects.toThrow(/not yours to see/);
  expect(existsSync(at("stolen"))).toBe(false);
  const proposal = await send("propose", "My copy", "--task", "ours", "--note", "Ours & new");
  expect(proposal).toMatchObject({ state: "proposed", hash: second.hash, proposal: { note: "Ours & new" } });
  expect((await send("propose", "points", "--task", "ours", "--replace")).id).toBe(proposal.id);
});
