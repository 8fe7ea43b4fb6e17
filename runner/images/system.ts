import { posix } from "node:path";
import type { GradeNotes } from "@/lib/contracts/findings";
import { isWithin } from "@/lib/formats/paths";
import { type Mount, WORKSPACE } from "../sandboxes/sandbox";

/** What is around the workspace of a task that brings an environment of its own. */
export interface TaskSystem {
  /** Where the workspace is shown. */
  workspace: string;
  /** Where the task's own commands start. */
  workdir: string;
  /** Whether its steps run as root, in a container that they can write to. */
  root: boolean;
  /** Whether an agent may run in an image of its own, with only the workspace of the task's. */
  admitsImages: boolean;
  mounts: Mount[];
  variables: Record<string, string>;
  /** The name under which the agent's container is kept, if the tests inspect it. */
  leftAs?: string;
}

export type Substituted = NonNullable<GradeNotes["substitutes"]>;

const RESERVED = /^\/(agent|task|tests|logs|solution|proc|sys|dev|run)(\/|$)|[:,]/;

/** The workspace is the working folder, unless that is the top one or lies in /app. */
export function placesFor(given: string): Pick<TaskSystem, "workspace" | "workdir"> {
  const workdir = posix.resolve("/", given);
  if (RESERVED.test(workdir)) throw new Error(`The task works in ${workdir}, which a runner cannot give it.`);
  return { workdir, workspace: workdir === "/" || isWithin(workdir, WORKSPACE) ? WORKSPACE : workdir };
}
