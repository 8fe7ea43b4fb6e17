import { execFile, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { vi } from "vitest";
import { skipping } from "../../../runner/testing/available";
import { scratchFolder, spawnProgram } from "../../support/portal";
import { freePort } from "./postgres";

export const eventually = (condition) => vi.waitUntil(condition, { timeout: 150_000, interval: 250 });

export function lacksSlurm() {
  const trial = "slurmctld -V && slurmd -V && munged --version && command -v sbatch";
  const works = spawnSync("unshare", ["--uts", "--pid", "--fork", "sh", "-c", trial]).status === 0;
  return !works && skipping("Slurm and munge, as root");
}

/** `gpu` has two stand-in devices. A job in `urgent` pre-empts those in `main`. */
const configuration = (dir, ports) => `
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=${ports.controller}
SlurmUser=root
AuthInfo=socket=${dir}/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
MessageTimeout=5
StateSaveLocation=${dir}/state
SlurmdSpoolDir=${dir}/spool-%n
SlurmctldPidFile=${dir}/controller.pid
SlurmdPidFile=${dir}/%n.pid
SlurmctldLogFile=${dir}/controller.log
SlurmdLogFile=${dir}/%n.log
SlurmctldDebug=debug
SlurmdDebug=debug
JobCompType=jobcomp/filetxt
JobCompLoc=${dir}/jobs.log
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=100
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
MinJobAge=3600
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
GresTypes=gpu
NodeName=cpu NodeHostname=localhost NodeAddr=127.0.0.1 Port=${ports.cpu} CPUs=1 RealMemory=8000
NodeName=gpu NodeHostname=localhost NodeAddr=127.0.0.1 Port=${ports.gpu} CPUs=2 RealMemory=8000 Gres=gpu:a10g:2
PartitionName=main Nodes=ALL Default=YES MaxTime=1-0 PriorityTier=1
PartitionName=urgent Nodes=ALL PriorityTier=2
`;

/** A controller and two nodes on loopback. Each has its own process ids, so that all on it die with it. */
export async function startSlurm() {
  const dir = scratchFolder();
  chmodSync(dir, 0o755);
  const file = (name) => path.join(dir, name);
  const ports = { controller: await freePort(), cpu: await freePort(), gpu: await freePort() };
  for (const name of ["state", "spool-cpu", "spool-gpu"]) mkdirSync(file(name));
  writeFileSync(file("slurm.conf"), configuration(dir, ports));
  const devices = ["null", "zero"].map((name) => `NodeName=gpu Name=gpu Type=a10g File=/dev/${name}\n`);
  writeFileSync(file("gres.conf"), devices.join(""));
  writeFileSync(file("munge.key"), randomBytes(128), { mode: 0o600 });

  const env = { SLURM_CONF: file("slurm.conf") };
  const running = new Map();
  const commands = {
    munge: [
      ...["munged", "--foreground", "--force", `--socket=${file("munge.socket")}`],
      ...["key", "pid", "seed"].map((name) => `--${name}-file=${file(`munge.${name}`)}`),
    ],
    controller: ["slurmctld", "-D", "-i"],
    cpu: ["slurmd", "-D", "-N", "cpu"],
    gpu: ["slurmd", "-D", "-N", "gpu"],
  };
  const call = async (program, ...args) =>
    (
      await promisify(execFile)(program, args, { cwd: dir, env: { PATH: process.env.PATH, ...env } })
    ).stdout.trim();

  const slurm = {
    dir,
    env,
    call,
    start(name) {
      const apart = ["--uts", "--pid", "--kill-child", "--mount-proc"];
      // Slurm listens at the address of the host's name. The shell stays, to reap what is orphaned.
      const script = 'echo localhost > /proc/sys/kernel/hostname && "$@"; exit';
      running.set(
        name,
        spawnProgram("unshare", [...apart, "bash", "-c", script, name, ...commands[name]], { env, cwd: dir }),
      );
    },
    async kill(name) {
      await running.get(name).kill("SIGKILL");
      running.delete(name);
    },
    async stopController() {
      await call("scontrol", "shutdown", "slurmctld");
      await running.get("controller").done;
      running.delete("controller");
    },
    /** Starts whatever is not running, cancels all jobs, and waits until both nodes are free. */
    async ready() {
      for (const name of Object.keys(commands).filter((name) => !running.has(name))) {
        slurm.start(name);
        await eventually(() => existsSync(file("munge.socket")));
      }
      const script = "squeue --noheader --format=%i | xargs -r scancel; sinfo -h -o '%D %t' -p main";
      const states = () => call("sh", "-c", script).catch(() => "");
      await eventually(async () => (await states()) === "2 idle").catch((cause) => {
        throw new Error([...running.values()].map((each) => each.output().slice(-500)).join("\n"), { cause });
      });
    },
    /** All that it knows of, oldest first. */
    async jobs() {
      const lines = await call("squeue", "--noheader", "--states=all", "--sort=i", "--format=%i|%j|%T|%N");
      return (lines.match(/.+/g) ?? []).map((line) => {
        const [id, name, state, node] = line.split("|");
        return { id, name, state, node };
      });
    },
    /** Someone else's job, which holds what it asks for until it is cancelled. */
    async occupy(...options) {
      const id = await call(
        "sbatch",
        "--parsable",
        "--output=/dev/null",
        ...options,
        "--wrap=exec sleep 3600",
      );
      await eventually(async () =>
        (await slurm.jobs()).some((job) => job.id === id && job.state === "RUNNING"),
      );
      return () => call("scancel", id);
    },
    /** The addresses that its daemons listen at, as the kernel writes them. */
    addresses() {
      const listening = ["tcp", "tcp6"].flatMap((name) =>
        existsSync(`/proc/net/${name}`)
          ? [...readFileSync(`/proc/net/${name}`, "utf8").matchAll(/: (\w+):(\w+) \S+ 0A /g)]
          : [],
      );
      const own = listening.filter(([, , port]) => Object.values(ports).includes(parseInt(port, 16)));
      return own.map(([, address]) => address);
    },
    async remove() {
      await Promise.all([...running.keys()].map(slurm.kill));
      rmSync(dir, { recursive: true, force: true });
    },
  };
  try {
    await slurm.ready();
    if (slurm.addresses().some((address) => address !== "0100007F"))
      throw new Error("Slurm listens beyond loopback.");
    return slurm;
  } catch (error) {
    await slurm.remove();
    throw error;
  }
}
