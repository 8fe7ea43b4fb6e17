import { Refusal } from "@/lib/contracts/errors";
import { asksModels } from "@/lib/contracts/graders";
import { TASK_MANIFEST, type TaskSpec } from "@/lib/contracts/task";
import { readDockerfile } from "./dockerfile";
import { readCopies } from "./dockerfile-copies";
import { readHarborKeys } from "./harbor-keys";
import type { AssayTable } from "./task-toml";

export const COMPOSE_FILE = "environment/docker-compose.yaml";

/** The files beside task.toml that bear on a task's spec. */
export interface Beside {
  additions?: Uint8Array | null;
  dockerfile?: Uint8Array | null;
  hasCompose?: boolean;
}

type EnvironmentSpec = Pick<
  TaskSpec,
  "dockerfile" | "root" | "workdir" | "agentNetwork" | "gradingNetwork" | "setsVariables"
>;

const refuse = (reason: string) => new Refusal("invalid", `${TASK_MANIFEST}: ${reason}`);

/** The part of a spec that says what a task's steps run in. */
export function readEnvironment(
  table: Record<string, unknown>,
  assay: AssayTable,
  image: string | null,
  files: Beside,
): EnvironmentSpec {
  if (files.hasCompose)
    throw new Refusal(
      "invalid",
      `${COMPOSE_FILE} is not supported: a task has one container. Describe it in a Dockerfile.`,
    );
  const { networks, variables, workdir, asksForRoot } = readHarborKeys(table);
  const copies = files.dockerfile && readCopies(readDockerfile(files.dockerfile));
  // A task.toml that only names an image has always had it read-only, and a task version must not change its ways.
  const asHarbor = Boolean(copies ?? (image && files.additions));
  const root = assay.root ?? (asHarbor || asksForRoot);
  if (root && !copies && !image)
    throw refuse("to run as root, a task needs a docker_image or an environment/Dockerfile.");
  if (workdir && workdir !== "/app" && !copies && !root)
    throw refuse("environment.workdir needs an environment/Dockerfile, or a docker_image with root = true.");
  if (assay.inspects === "container") checkInspection(assay, root);

  const agentNetwork = networks.agent ?? networks.baseline ?? "open";
  const gradingNetwork =
    assay.grading_network ?? networks.verifier ?? (asHarbor ? networks.baseline : undefined) ?? "none";
  return {
    ...(copies && { dockerfile: "why" in copies ? "builds" : "copies" }),
    ...(root && { root }),
    ...(workdir && (copies || root) && { workdir }),
    ...(agentNetwork !== "open" && { agentNetwork }),
    ...(gradingNetwork !== "none" && { gradingNetwork }),
    ...(Object.values(variables).some((set) => Object.keys(set).length > 0) && { setsVariables: true }),
  };
}

function checkInspection(assay: AssayTable, root: boolean): void {
  const conflicts = [
    !root && "a container that the agent can write to: a Dockerfile or a docker_image, and not root = false",
    assay.isolation !== "shared" &&
      `isolation = "shared", as the tests run programs that the agent could replace`,
    assay.grade_checkpoints && "no grade_checkpoints, as a checkpoint holds only the workspace",
    asksModels(assay.grader) && "a grader that runs a script",
  ];
  const conflict = conflicts.find(Boolean);
  if (typeof conflict === "string") throw refuse(`inspects = "container" needs ${conflict}.`);
}
