import { z } from "zod";
import { Refusal } from "@/lib/contracts/errors";
import { allowedHostSchema } from "@/lib/contracts/network";
import { TASK_MANIFEST, type TaskNetwork, taskSpecSchema } from "@/lib/contracts/task";
import { parseFields } from "./fields";

const FROM_HOST = /^\$\{([^}:]+)(?::-(.*))?}$/;

/** Harbor fills `${NAME}` from the machine that it runs on. A runner's environment is not a task's to read. */
const variable = z
  .string()
  .max(8000)
  .refine((value) => !value.includes("\0"), "must hold no NUL character")
  .refine(
    (value) => !FROM_HOST.test(value) || FROM_HOST.exec(value)?.[2] !== undefined,
    "must not ask for a variable of the runner's. Give a value, or a default as in ${NAME:-value}",
  )
  .transform((value) => FROM_HOST.exec(value)?.[2] ?? value);

const env = z
  .record(z.string(), variable)
  .refine((given) => Object.keys(given).length <= 100, "must set at most 100 variables")
  .refine(
    (given) => Object.keys(given).every((name) => /^(?!ASSAY_)[A-Za-z_]\w{0,127}$/.test(name)),
    "must name its variables with letters, digits and _, and none may start with ASSAY_",
  )
  .default({});

const network = {
  network_mode: z.enum(["public", "allowlist", "no-network"]).optional(),
  allowed_hosts: z.array(allowedHostSchema).max(200).optional(),
};

const isEmpty = (value: unknown) => value === undefined || (Array.isArray(value) && value.length === 0);

const unsupported = (why: string, harmless: (value: unknown) => boolean = () => false) =>
  z
    .unknown()
    .optional()
    .refine((value) => isEmpty(value) || harmless(value), `is not supported: ${why}`);

const user = unsupported("a step runs as root or as the sandbox's own user", (value) =>
  ["root", "0", 0].includes(value as string),
);
const ONE_IMAGE = "the tests run in the task's own image";

/** Harbor's keys beyond limits. Those that would change a task unseen, were they ignored, are refused. */
const harborKeys = z.object({
  steps: unsupported("a task has one instruction and one test.sh"),
  agent: z.object({ ...network, user }).prefault({}),
  solution: z.object({ env }).prefault({}),
  verifier: z
    .object({
      ...network,
      user,
      env,
      environment: unsupported(ONE_IMAGE),
      environment_mode: unsupported(ONE_IMAGE, (value) => value === "shared"),
      collect: unsupported("nothing of the agent's is running when the tests start"),
    })
    .prefault({}),
  environment: z
    .object({
      ...network,
      allow_internet: z.boolean().optional(),
      env,
      workdir: taskSpecSchema.shape.workdir,
      os: unsupported("tasks run on Linux", (value) => /^linux$/i.test(value as string)),
      tpu: unsupported("runners have no TPUs"),
      mcp_servers: unsupported("agents are not told of MCP servers"),
      skills_dir: unsupported("agents are not given skills"),
      healthcheck: unsupported("no service runs beside the agent"),
    })
    .prefault({}),
});

type Keys = z.output<typeof harborKeys>;

/** What `[environment]`, `[verifier]` and `[solution]` set. They may hold answers, so no spec has them. */
export type TaskVariables = Record<"environment" | "verifier" | "solution", Record<string, string>>;

export function readHarborKeys(table: unknown) {
  const { agent, verifier, environment, solution } = parseFields(harborKeys, table, TASK_MANIFEST);
  const { allow_internet: legacy } = environment;
  const older = legacy === undefined ? undefined : legacy ? "open" : "none";
  const baseline: TaskNetwork | undefined = networkOf(environment) ?? older;
  const variables: TaskVariables = {
    environment: environment.env,
    verifier: verifier.env,
    solution: solution.env,
  };
  return {
    networks: { baseline, agent: networkOf(agent), verifier: networkOf(verifier) },
    variables,
    workdir: environment.workdir,
    asksForRoot: agent.user !== undefined || verifier.user !== undefined,
  };
}

function networkOf(table: Pick<Keys["agent"], "network_mode" | "allowed_hosts">): TaskNetwork | undefined {
  const { network_mode: mode, allowed_hosts: hosts = [] } = table;
  if (hosts.length > 0 && mode !== "allowlist")
    throw new Refusal(
      "invalid",
      `${TASK_MANIFEST}: allowed_hosts needs network_mode = "allowlist" beside it.`,
    );
  if (mode === "allowlist") return hosts.length > 0 ? hosts : "none";
  return mode && (mode === "public" ? "open" : "none");
}
