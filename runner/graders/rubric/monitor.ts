import { createReadStream } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { MB } from "@/lib/contracts/amounts";
import { MAX_FLAGS } from "@/lib/contracts/graders/rubric";
import type { TaskSpec } from "@/lib/contracts/task";
import { commandsIn } from "@/lib/formats/atif/parts";
import { Blacklist, type MonitorFlag } from "@/lib/formats/blacklist";
import { isSource } from "@/lib/formats/file-kinds";
import type { Performance } from "../../attempt/performance";
import { storable } from "../../text";
import type { Exhibit } from "./submission";

/** Gigabytes of short lines would take the runner an hour to read. */
export const MAX_MONITORED_BYTES = 64 * MB;

type Spec = Pick<TaskSpec, "blocked" | "grader">;

function blacklistOf({ blocked = [], grader }: Spec): Blacklist | null {
  const addresses = grader?.kind === "rubric" ? [...(grader.blacklist ?? []), ...blocked] : [];
  return addresses.length > 0 ? new Blacklist(addresses) : null;
}

/** The run's flags. Each is stored when it is raised, so that it outlasts the attempt however that ends. */
async function openFlags({ findings }: Pick<Performance, "findings">) {
  const earlier = (await findings.of("monitor")).get("");
  const flags = [...(earlier?.flags ?? [])];
  const store = () => findings.add({ kind: "monitor", key: "", flags: [...flags] });
  let stored = Promise.resolve();
  return {
    raise: (raised: MonitorFlag) => {
      const flag = { ...raised, excerpt: storable(raised.excerpt) };
      const isKnown = flags.some(
        ({ address, excerpt }) => address === flag.address && excerpt === flag.excerpt,
      );
      if (isKnown || flags.length >= MAX_FLAGS) return;
      flags.push(flag);
      stored = stored.then(store);
      // Closing tells of a failure.
      stored.catch(() => undefined);
    },
    close: () => stored,
    /** With no flags, that says that the run was looked at. */
    conclude: () => (flags.length === 0 && !earlier ? store() : stored),
  };
}

/** Watches the agent's output and its commands while `work` runs it. */
export async function monitored<Result>(performance: Performance, spec: Spec, work: () => Promise<Result>) {
  const blacklist = blacklistOf(spec);
  if (!blacklist) return work();
  const { raise, close } = await openFlags(performance);
  const decoder = new StringDecoder();
  const output = blacklist.scanner((line) => `The agent's log, line ${line}`, raise);
  const stops = [
    performance.logs.watch("agent", (bytes) => output.write(decoder.write(bytes))),
    performance.trajectory.watch((part) => {
      for (const command of commandsIn(part)) {
        const scanner = blacklist.scanner(() => "A command in the trajectory", raise);
        scanner.write(command);
        scanner.end();
      }
    }),
  ];
  try {
    return await work();
  } finally {
    for (const stop of stops) stop();
    output.end();
    await close();
  }
}

/** Looks through the submission's source. Its documents may well cite the authors' code. */
export async function checkScripts(performance: Pick<Performance, "findings">, spec: Spec, code: Exhibit[]) {
  const blacklist = blacklistOf(spec);
  if (!blacklist) return;
  const { raise, conclude } = await openFlags(performance);
  let room = MAX_MONITORED_BYTES;
  for (const { path, file, bytes } of code) {
    if (!file || !isSource(path) || bytes > room) continue;
    room -= bytes;
    const scanner = blacklist.scanner((line) => `${path}, line ${line}`, raise);
    for await (const piece of createReadStream(file, "utf8")) scanner.write(piece as string);
    scanner.end();
  }
  await conclude();
}
