import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { chooseGpus } from "@/lib/contracts/gpus";
import { bubblewrapGpuOptions, engineGpuOptions } from "../sandboxes/gpu-access";
import { useSandbox } from "../sandboxes/testing/jobs";
import { available } from "../testing/available";
import { until } from "../testing/waiting";
import { selectDevices } from "./discover";
import { GpuPool } from "./pool";
import { readReport } from "./report";
import { A100_WITH_MIG, A10G, report, RTX_3080, RTX_3080_ON_WINDOWS } from "./testing/reports";
import { DeviceUse } from "./use";

const TWO = report("515.105.01", { ...A10G, minor: "3" }, RTX_3080);
const [big, small] = selectDevices(readReport(TWO), ["all"]).devices;
const never = new AbortController().signal;

test("a device is known by its model, memory, driver and number in /dev", () => {
  expect(big).toEqual({
    uuid: A10G.uuid,
    model: "NVIDIA A10G",
    memoryMb: 23028,
    driver: "515.105.01",
    minor: 3,
  });
  expect(readReport(report("536.40", A10G))).toMatchObject([{ driver: "536.40" }]);
  expect(() => readReport("No devices were found")).toThrow("report cannot be read");
});

test("a device that cannot be given to a run is left out, with the reason", () => {
  const reported = readReport(
    report("535.54.03", A100_WITH_MIG, RTX_3080_ON_WINDOWS, { ...A10G, total: "N/A" }),
  );
  expect(selectDevices(reported, ["all"])).toEqual({
    devices: [],
    problems: ["split by MIG", "no node in /dev", "its memory"].map((why) => expect.stringContaining(why)),
  });
});

test("ASSAY_GPUS names devices by number or UUID, and one that is absent is refused", () => {
  const select = (...wanted) => selectDevices(readReport(TWO), wanted).devices;
  expect([select("1"), select(A10G.uuid.toUpperCase())]).toEqual([[small], [big]]);
  expect(() => select("0", "2")).toThrow("ASSAY_GPUS names 2");
});

test("the smallest device that meets a need is chosen, and a type matches by whole words", () => {
  const choose = (need) => chooseGpus([big, small], { gpus: 1, ...need });
  expect([choose({}), choose({ gpuMemoryMb: 16000 }), choose({ gpuTypes: ["H100", "rtx-3080"] })]).toEqual([
    [small],
    [big],
    [small],
  ]);
  expect([choose({ gpuTypes: ["A10"] }), choose({ gpus: 3 })]).toEqual([null, null]);
});

test("each attempt has its own devices, and waits for those that were set aside for it", async () => {
  const pool = new GpuPool([big, small]);
  const order = [];
  let finish;
  const first = pool.use({ gpus: 1 }, [big.uuid], never, () => new Promise((resolve) => (finish = resolve)));
  const second = pool.use({ gpus: 1 }, [big.uuid], never, async (devices) => order.push(devices));
  await pool.use({ gpus: 1 }, undefined, never, async (devices) => order.push(devices));
  await expect(pool.use({ gpus: 2 }, undefined, AbortSignal.abort(), vi.fn())).rejects.toThrow("aborted");
  finish();
  await Promise.all([first, second]);
  expect(order).toEqual([[small], [big]]);
  await expect(pool.use({ gpus: 1, gpuTypes: ["H100"] }, [], never, vi.fn())).rejects.toThrow(
    "needs 1 GPU (H100)",
  );
});

test("use is weighted by time, and is unknown until it has been seen", () => {
  const tally = new DeviceUse(small);
  expect(tally.use).toMatchObject({ meanUtilization: null, peakMemoryMb: null, samples: 0 });
  tally.add(readReport(TWO), 1000);
  tally.add([], 9000);
  tally.add(readReport(report("1", RTX_3080_ON_WINDOWS)), 4000);
  expect(tally.use).toMatchObject({ meanUtilization: 0.13, peakMemoryMb: 9184, samples: 2 });
});

test("a sandbox is given only its own devices, and with none it is given none", () => {
  expect(bubblewrapGpuOptions([big]).filter((word) => /nvidia\d/.test(word))).toEqual([
    "/dev/nvidia3",
    "/dev/nvidia3",
  ]);
  expect(bubblewrapGpuOptions([])).toEqual([]);
  expect(engineGpuOptions("podman", [big])).toContain(`nvidia.com/gpu=${big.uuid}`);
  expect(engineGpuOptions("docker", [big, small])).toContain(`"device=${big.uuid},${small.uuid}"`);
  expect(engineGpuOptions("docker", [])).toEqual(["--env", "NVIDIA_VISIBLE_DEVICES=void"]);
});

describe.runIf(available("bubblewrap"))("in bubblewrap", () => {
  const box = useSandbox("bubblewrap");
  const open = () => GpuPool.open({ gpus: ["all"], dataDir: box.dir }, box.sandbox);

  test("a device that fails its trial is not offered, and a job's use of the other is recorded", async () => {
    const script = `#!/bin/sh
      [ "$1" = -q ] && exec cat ${box.dir}/report
      [ "$CUDA_VISIBLE_DEVICES" = ${A10G.uuid} ] && echo "Failed to initialize NVML" && exit 255
      echo "GPU 0: A device (UUID: $CUDA_VISIBLE_DEVICES)"`;
    writeFileSync(`${box.dir}/report`, TWO);
    writeFileSync(`${box.dir}/shown/nvidia-smi`, script, { mode: 0o755 });
    vi.stubEnv("PATH", `${box.dir}/shown:${process.env.PATH}`);
    onTestFinished(() => void vi.unstubAllEnvs());

    const pool = await open();
    expect(pool.devices.map(({ uuid }) => uuid)).toEqual([RTX_3080.uuid]);
    expect(pool.problems).toEqual([expect.stringMatching(/A10G.*Failed to initialize NVML/)]);
    const end = await pool.use({ gpus: 1 }, undefined, never, async (gpus) => {
      let usage;
      const job = await box.start(
        "until [ -e end ]; do sleep 0.05; done",
        { gpus },
        { onUsage: (read) => (usage = read) },
      );
      await until(() => usage?.().gpus[0].samples > 0);
      writeFileSync(`${job.app}/end`, "");
      return job.ended;
    });
    expect(end.usage.gpus).toMatchObject([{ ...pool.devices[0], meanUtilization: 0.65, peakMemoryMb: 9184 }]);
  });

  test.runIf(spawnSync("nvidia-smi", ["-L"]).status === 0)(
    "on a real GPU, CUDA starts and sees one device",
    async () => {
      const cuda = `import ctypes as c; d = c.CDLL("libcuda.so.1"); n = c.c_int(); print(d.cuInit(0), d.cuDeviceGetCount(c.byref(n)), n.value)`;
      const pool = await open();
      expect(pool.problems).toEqual([]);
      const { output } = await pool.use({ gpus: 1 }, undefined, never, (gpus) =>
        box.run(`python3 -c '${cuda}'`, { gpus }),
      );
      expect(output).toBe("0 0 1\n");
      expect((await box.run("ls /dev")).output).not.toContain("nvidia");
    },
  );
});
