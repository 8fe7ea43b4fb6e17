import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { locateCgroup, readCgroup } from "./cgroup";
import { CgroupParent, createCgroup } from "./cgroup-parent";

const mount = (root, point, type, options) =>
  `36 27 0:32 ${root} ${point} rw shared:9 - ${type} cgroup ${options}`;

describe("finding a process's cgroup", () => {
  test("version 1, with controllers mounted together and version 2 beside them", () => {
    const mounts = [
      mount("/", "/cg/memory", "cgroup", "rw,memory"),
      mount("/", "/cg/cpu,cpuacct", "cgroup", "rw,cpu,cpuacct"),
      mount("/", "/cg/unified", "cgroup2", "rw"),
    ];
    expect(locateCgroup("5:pids:/\n4:memory:/a:b\n2:cpu,cpuacct:/c\n0::/d\n", mounts.join("\n"))).toEqual({
      version: 1,
      dirs: { memory: "/cg/memory/a:b", cpu: "/cg/cpu,cpuacct/c", cpuacct: "/cg/cpu,cpuacct/c" },
    });
  });

  test("a carriage return in a name does not end its line", () => {
    const mounts = mount("/", "/cg", "cgroup2", "rw");
    expect(locateCgroup("0::/a\r4:memory:b\n", mounts).dirs.memory).toBe("/cg/a\r4:memory:b");
  });

  test("in a container, where only a branch is mounted", () => {
    const mounts = mount("/docker/1", "/cg", "cgroup2", "rw");
    expect(locateCgroup("0::/docker/1/app\n", mounts)).toMatchObject({
      version: 2,
      dirs: { memory: "/cg/app" },
    });
    expect(locateCgroup("0::/elsewhere\n", mounts).dirs).toEqual({});
  });
});

// A plain folder stands in for the kernel: these show what is written where, not that the kernel obeys.
describe("version 2", () => {
  function delegated(processes) {
    const dir = tempDir();
    writeFileSync(`${dir}/cgroup.controllers`, "cpuset cpu io memory pids\n");
    writeFileSync(`${dir}/cgroup.subtree_control`, "\n");
    writeFileSync(`${dir}/cgroup.procs`, `${processes.join("\n")}\n`);
    return { dir, own: locateCgroup("0::/\n", mount("/", dir, "cgroup2", "rw")) };
  }
  const read = (file) => readFileSync(file, "utf8");

  test("a runner that is alone steps into a child, and hands the controllers down", async () => {
    const { dir, own } = delegated([process.pid]);
    const job = (await CgroupParent.open(own, "assay")).child("1");
    expect(read(`${dir}/assay-runner/cgroup.procs`)).toBe(String(process.pid));
    expect(read(`${dir}/cgroup.subtree_control`)).toBe("+memory +pids +cpu");

    await createCgroup(job, { cpus: 1.5, memoryMb: 2, processes: 9 });
    expect(read(`${dir}/assay-job-1/pids.max`)).toBe("9");
    writeFileSync(`${dir}/assay-job-1/memory.events`, "max 4\noom 2\noom_kill 1\noom_group_kill 0\n");
    writeFileSync(`${dir}/assay-job-1/cpu.stat`, "usage_usec 2500000\nuser_usec 1\n");
    expect(readCgroup(job)).toEqual({
      memoryLimitBytes: 2 << 20,
      peakMemoryBytes: null,
      memoryKills: 1,
      keptWithinMemory: false,
      cpuSec: 2.5,
    });
  });

  test("one that shares its cgroup leaves it as it is", async () => {
    const { dir, own } = delegated([process.ppid, process.pid]);
    expect(await CgroupParent.open(own, "assay")).toBeNull();
    expect(read(`${dir}/cgroup.subtree_control`)).toBe("\n");
  });
});
