import { z } from "zod";
import { lineSchema, textSchema } from "./common";
import { cutoffSchema } from "./ledger";
import { modelIdSchema, providerSchema } from "./models";
import { secretNameSchema } from "./secrets";
import { gitSourceSchema, imageSchema } from "./sources";

export const AGENT_MANIFEST = "agent.toml";

const commandSchema = textSchema(4000).refine((command) => command.trim() !== "", "must not be empty");

export const COMMAND_KEYS = ["command", "setup", "resume"] as const;

const NOT_KEYS = 'must be a [keys] table, with lines like openai = "MY_KEY"';

export const agentFields = {
  name: lineSchema(80),
  /** Absent only beside `source`. */
  command: commandSchema.optional(),
  description: textSchema(500).optional(),
  model: lineSchema(120).optional(),
  /** The latest of its models' training cut-offs. */
  training_cutoff: cutoffSchema.optional(),
  /** Others that it may call, beside `model`. */
  models: z.array(modelIdSchema).max(19).optional(),
  secrets: z.array(secretNameSchema).max(20).default([]),
  /** The secret that holds a provider's key, where that is not PROVIDER_API_KEY. */
  keys: z
    .record(providerSchema, secretNameSchema, {
      error: ({ code }) => (code === "invalid_key" ? "is not a provider's name, such as openai" : NOT_KEYS),
    })
    .optional(),
  /** Run once, before any task, to install what the agent needs into its own folder. */
  setup: commandSchema.optional(),
  /** Run in place of `command` when a run goes on from a saved workspace. */
  resume: commandSchema.optional(),
  image: imageSchema.optional(),
  /** The agent's files and commands are in this commit, which only a runner fetches. */
  source: gitSourceSchema.optional(),
};

export const agentManifestSchema = z.object(agentFields).superRefine((manifest, context) => {
  const fault = (key: string, message: string) => context.addIssue({ code: "custom", path: [key], message });
  if (!manifest.source && manifest.command === undefined) fault("command", "is required");
  for (const key of COMMAND_KEYS.filter((key) => manifest.source && manifest[key] !== undefined))
    fault(key, `belongs in the repository's own ${AGENT_MANIFEST}, not beside [source]`);
  if (Object.keys(manifest.keys ?? {}).length > 20) fault("keys", "must have at most 20 providers");
});

export type AgentManifest = z.infer<typeof agentManifestSchema>;

/** Whether a runner of protocol 1 would miss something that the manifest says. */
export const needsProtocol2 = ({ setup, resume, image, source }: AgentManifest) =>
  [setup, resume, image, source].some((value) => value !== undefined);
