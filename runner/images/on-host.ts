import { mkdir } from "node:fs/promises";
import path from "node:path";
import { DOCKERFILE, type Dockerfile } from "@/lib/formats/dockerfile";
import { readCopies } from "@/lib/formats/dockerfile-copies";
import { isWithin } from "@/lib/formats/paths";
import type { Performance } from "../attempt/performance";
import type { Task } from "../attempt/task";
import { handOver } from "../files/owner";
import { SEARCH_PATH } from "../sandboxes/bubblewrap";
import { carryOut, makeFolder } from "./copy";
import { placesFor, type Substituted } from "./system";

const ADVICE = "Use a runner with ASSAY_SANDBOX=podman or docker.";

/** For a sandbox that runs no images: the Dockerfile's files are copied, and the host's programs are its base. */
export function withCopiedFiles<T>(
  { request, sandbox, tasks, signal }: Performance,
  task: Task,
  dockerfile: Dockerfile,
  work: (task: Task, substitutes: Substituted) => Promise<T>,
): Promise<T> {
  const cannot = sandbox.name === "none" ? "a runner with no sandbox cannot" : `${sandbox.name} cannot`;
  const copies = readCopies(dockerfile, SEARCH_PATH);
  if ("why" in copies) {
    const reason = `Line ${copies.line} of ${DOCKERFILE} ${copies.why}, and ${cannot} build images.`;
    throw new Error(`${reason} It runs only a Dockerfile that copies files. ${ADVICE}`);
  }
  if (task.spec.inspects === "container")
    throw new Error(`The task's tests inspect the agent's container, which ${cannot} keep. ${ADVICE}`);

  const { workspace, workdir } = placesFor(task.spec.workdir ?? copies.workdir);
  const targets = [...new Set(copies.copyings.map(({ target }) => path.resolve(target)))];
  const beyond = targets.filter(
    (target) =>
      ![workspace, ...targets.filter((other) => other !== target)].some((outer) => isWithin(target, outer)),
  );
  if (beyond.length > 0 && sandbox.name === "none")
    throw new Error(`The task has files in ${beyond[0]}, which ${cannot} show. Install bubblewrap.`);

  const fill = async (root: string) => {
    await mkdir(root, { recursive: true });
    await carryOut(copies.copyings, task.environment!, root);
    for (const folder of [workspace, workdir]) await makeFolder(root, folder);
    await handOver(root, sandbox.owner);
  };
  return tasks.use(`${request.taskVersion} as copied`, { fill, signal }, (root) => {
    const mounts = beyond.map((target) => ({ source: path.join(root, target), target, writable: false }));
    const system = {
      workspace,
      workdir,
      root: false,
      admitsImages: false,
      mounts,
      variables: copies.variables,
    };
    return work({ ...task, environment: path.join(root, workspace), system }, [
      { wanted: dockerfile.bases[0]!.image, used: "the programs of the runner's host" },
    ]);
  });
}
