import { describe, expect, test } from "vitest";
import { runnerSettings } from "@/lib/env";
import { localSettings } from "@/lib/env/local";
import { folderOf, tempDir } from "@/lib/formats/bundle/testing/scratch";
import { JobFolder } from "./folder";
import { resourcesFor } from "./resources";
import { gresFor, readStock } from "./slurm/gres";
import { readQueue } from "./slurm/queue";

const SECRET = `whsec_${"a".repeat(44)}`;
const VARIABLES = {
  ASSAY_URL: "https://assay.example.org",
  ASSAY_RUNNER_ID: crypto.randomUUID(),
  ASSAY_RUNNER_SECRET: SECRET,
  ASSAY_SCHEDULER: "slurm",
};
const settings = (more = {}) => runnerSettings({ ...VARIABLES, ...more }).scheduler;

describe("settings", () => {
  test.each([
    [{ ASSAY_SCHEDULER: "pbs" }, /must be slurm/],
    [{ ASSAY_SCHEDULER: "", ASSAY_SLURM_PARTITION: "gpu" }, /ASSAY_SLURM_PARTITION needs ASSAY_SCHEDULER/],
    [{ ASSAY_SANDBOX: "none" }, /need a sandbox/],
    [{ ASSAY_GPUS: "0,1" }, /Slurm chooses the devices/],
    [{ ASSAY_SLURM_OPTIONS: "--nice=5 --requeue" }, /must not hold --requeue/],
    [{ ASSAY_SLURM_OPTIONS: "--arr=1-9" }, /must not hold --arr/],
    [{ ASSAY_SLURM_OPTIONS: "-C nvme" }, /long options/],
    [{ ASSAY_SLURM_GPUS: "a100:80GB" }, /memory in MB/],
    [{ ASSAY_JOB_DIR: "jobs" }, /full path/],
  ])("%o is refused", (given, cause) => expect(() => settings(given)).toThrow(cause));

  test("a job gets the runner's settings, but not its secret, its devices or anything else", () => {
    const more = { ASSAY_UPSTREAMS: "openai", ASSAY_GPUS: "all", ASSAY_TOKEN: "t", OPENAI_API_KEY: "k" };
    const file = `${folderOf({ key: "scholar" })}/key`;
    expect(settings({ ...more, ASSAY_REFERENCE_SCHOLAR_KEY_FILE: file }).passedOn).toEqual({
      ASSAY_REFERENCE_SCHOLAR_KEY: "scholar",
      ASSAY_URL: VARIABLES.ASSAY_URL,
      ASSAY_RUNNER_ID: VARIABLES.ASSAY_RUNNER_ID,
      ASSAY_UPSTREAMS: "openai",
    });
  });

  test("a run with no portal stays on its machine", () => {
    expect(localSettings("/data", { ...VARIABLES, ASSAY_SLURM_QOS: "low" }).scheduler).toBeNull();
  });
});

test("a job asks for the agent's time left and every other step's, and for the largest step's memory", () => {
  const limits = { timeSec: 3600, cpus: 1.5, memoryMb: 2000, gpus: 0 };
  const steps = { taskSec: 100, installs: false, preparesAgent: false };
  const ask = (more) => resourcesFor({ limits, steps, ...more }, { extraSec: 10, extraMb: 1, pauseSec: 5 });
  expect(ask({})).toMatchObject({ cpus: 2, memoryMb: 2001, workSec: 3710 });
  expect(ask({ resume: { usedSec: 599.5 } }).workSec).toBe(3111);
  expect(ask({ grant: { models: [{}] } }).workSec).toBe(3715);
  expect(ask({ workspace: "saved" }).workSec).toBe(110);
  expect(ask({ steps: { ...steps, preparesAgent: true } })).toMatchObject({ memoryMb: 4097, workSec: 6110 });
  expect(ask({ steps: { ...steps, installs: true } }).memoryMb).toBe(16_385);
});

test("GPUs are those of the runner's partitions, and a type is named only where not all will do", () => {
  const nodes = [
    "cpu*|(null)",
    "gpu|gpu:a100_80:4(S:0,1),shard:a100_80:16(S:0-1)",
    "gpu|gpu:a100_80:1(S:0),gpu:a100_80:1(S:1),gpu:l4:8",
    "mig|gpu:nvidia_a100_3g.39gb:2,gpu:h100:1",
    "old|gpu:2",
  ].join("\n");
  const stock = (partitions, kinds = "") =>
    readStock(nodes, settings({ ASSAY_SLURM_GPU_PARTITION: partitions, ASSAY_SLURM_GPUS: kinds }).slurm);
  expect(stock("").kinds).toEqual([]);
  expect(stock("gpu").kinds).toMatchObject([
    { model: "a100_80", memoryMb: null, perNode: 4 },
    { model: "l4", perNode: 8 },
  ]);
  expect(gresFor(stock("gpu"), { gpus: 6 })).toBe("gpu:6");
  expect(gresFor(stock("gpu"), { gpus: 2, gpuTypes: ["A100"] })).toBe("gpu:a100_80:2");
  expect(gresFor(stock("gpu"), { gpus: 1, gpuTypes: ["A10"] })).toBeNull();
  expect(gresFor(stock("gpu"), { gpus: 1, gpuMemoryMb: 40_000 })).toBeNull();
  expect(gresFor(stock("gpu", "a100_80:81920,l4:23034"), { gpus: 1, gpuMemoryMb: 40_000 })).toBe(
    "gpu:a100_80:1",
  );
  expect(gresFor(stock("gpu", "l4"), { gpus: 1 })).toBe("gpu:l4:1");
  expect(gresFor(stock("mig"), { gpus: 1 })).toBe("gpu:h100:1");
  expect(gresFor(stock("old", "gpu=V100:32768"), { gpus: 2, gpuTypes: ["V100"] })).toBe("gpu:2");
});

test.each([
  ["PENDING|a||ReqNodeNotAvail, UnavailableNodes:secret[1-2]", "waiting", /drained or reserved\.$/],
  ["PENDING|a||QOSMaxGRESPerUser", "waiting", /limit of the account/],
  ["PENDING|a||QOSMaxWallDurationPerJobLimit", "unfit", /can never start in a/],
  ["PENDING|a,b||PartitionTimeLimit", "waiting", /more time than/],
  ["PENDING|a||Licenses", "waiting", /\(Licenses\)/],
  ["COMPLETING|a|n1|None", "running", /./],
  ["OUT_OF_MEMORY|a|n1|OutOfMemory", "ended", /job 7 on n1 ran out of memory/],
])("a job that is %s", (fields, state, why) => {
  const queue = `5|assay-other-x|RUNNING|a|n1|None\n6_[1-9]|sweep|PENDING|a||None\n4|assay-own-x|FAILED|a||BadConstraints\n7|assay-own-x|${fields}`;
  expect(readQueue(queue, "assay-own-", () => true)).toEqual([
    { id: "7", attempt: "x", state, why: expect.stringMatching(why) },
  ]);
});

test("PartitionConfig is believed only once Slurm has considered the job", () => {
  const queue = "7|own-x|PENDING|a||PartitionConfig\n8|own-y|PENDING|a||PartitionConfig";
  expect(readQueue(queue, "own-", (id) => id === "7")).toMatchObject([
    { state: "unfit", why: expect.stringMatching(/no node that could hold it/) },
    { state: "waiting", why: "Its job waits in Slurm's queue." },
  ]);
});

test("of two jobs for one attempt, one takes it", async () => {
  const folder = new JobFolder(tempDir());
  await folder.writeTicket({});
  expect((await Promise.all([folder.take("a"), folder.take("b")])).sort()).toEqual([false, true]);
  expect(await folder.readTicket()).toBeNull();
});
