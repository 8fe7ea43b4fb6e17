import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { hostVariables } from "@/lib/env";
import { Doors, handOverArguments } from "./doors";
import { asEnvironment, lastLines } from "./program";
import type { Door } from "./sandbox";

const TIMEOUT_MS = 60_000;

/** An image may have no Node, so the runner's own enters the container's network namespace. */
export async function openContainerDoors(
  wanted: readonly Door[],
  pid: number,
  rootless: boolean,
): Promise<Doors> {
  const enter = ["--target", String(pid), "--net", ...(rootless ? ["--user", "--preserve-credentials"] : [])];
  const helper = spawn("nsenter", [...enter, "--", process.execPath, ...handOverArguments(wanted)], {
    env: asEnvironment(hostVariables()),
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    timeout: TIMEOUT_MS,
  });
  const doors = new Doors(wanted);
  doors.receiveFrom(helper);
  const [said] = await Promise.all([text(helper.stderr!), once(helper, "exit")]);
  if (doors.allOpen) return doors;
  doors.close();
  throw new Error(`${NO_DOORS} ${lastLines(said)}`);
}

export const NO_DOORS =
  "The runner cannot enter its containers' network, which the gateway and the proxy need. " +
  "Use bubblewrap or rootless Podman, or start the runner as root on the engine's own host.";
