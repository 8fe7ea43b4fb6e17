import { messageOf } from "@/lib/contracts/errors";
import type { SandboxName } from "@/lib/contracts/protocol";
import { cgroupOf } from "../limits/cgroup";
import { CgroupParent } from "../limits/cgroup-parent";
import { Bubblewrap } from "./bubblewrap";
import { Container, containerLabel, DEFAULT_IMAGE } from "./container";
import { describeHost, enginesToTry } from "./container-hosts";
import type { EngineName } from "./engine";
import { probe } from "./probe";
import type { Sandbox, SandboxSettings } from "./sandbox";

const ORDER = ["bubblewrap", "podman", "docker"] as const;
const FIRST_PULL_TIMEOUT_SEC = 180;

export type SandboxChoice = { sandbox: Sandbox; advice: null } | { sandbox: null; advice: string };

/** The first sandbox that passes a probe in `dir`, or else why each failed and what to install. */
export async function chooseSandbox(
  wanted: SandboxName | "auto",
  settings: SandboxSettings,
  dir: string,
): Promise<SandboxChoice> {
  if (wanted === "none") {
    return { sandbox: null, advice: `ASSAY_SANDBOX is none, so no sandbox was tried. Unset it. ${remedy()}` };
  }
  const failures = [];
  for (const name of wanted === "auto" ? ORDER : [wanted]) {
    try {
      const sandbox = await (name === "bubblewrap"
        ? openBubblewrap(settings, dir)
        : openEngine(name, settings, dir));
      return { sandbox, advice: null };
    } catch (error) {
      failures.push(`${name}: ${messageOf(error).slice(0, 450).replace(/[.?]$/, "")}.`);
    }
  }
  return { sandbox: null, advice: ["No sandbox works here.", ...failures, remedy()].join("\n") };
}

function remedy(): string {
  return process.platform === "linux"
    ? "Install bubblewrap (`apt install bubblewrap` or `dnf install bubblewrap`) and allow it unprivileged " +
        "user namespaces, or install Podman or Docker. Then start again."
    : "Install Docker Desktop or Podman and start its engine. Then start again.";
}

async function openBubblewrap(settings: SandboxSettings, dir: string): Promise<Sandbox> {
  if (process.platform !== "linux") throw new Error("it runs only on Linux");
  const open = async (cgroups: CgroupParent | null) => {
    const sandbox = await Bubblewrap.open(settings, cgroups);
    await probe(sandbox, dir);
    return sandbox;
  };
  const cgroups = await CgroupParent.open(cgroupOf("self"), `assay-${settings.tag}`);
  if (!cgroups) return open(null);
  return open(cgroups).catch(() => cgroups.close().then(() => open(null)));
}

async function openEngine(name: EngineName, settings: SandboxSettings, dir: string): Promise<Sandbox> {
  let firstFailure: unknown;
  let image: Promise<void> | undefined;
  for (const engine of enginesToTry(name)) {
    try {
      const host = await describeHost(engine);
      await engine.removeLabelled(containerLabel(settings.tag));
      await (image ??= engine.ensureImage(settings.image ?? DEFAULT_IMAGE, {
        timeoutSec: FIRST_PULL_TIMEOUT_SEC,
      }));
      const sandbox = new Container(host, settings);
      await probe(sandbox, dir);
      return sandbox;
    } catch (error) {
      firstFailure ??= error;
    }
  }
  throw firstFailure;
}
