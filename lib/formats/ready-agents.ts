import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { stringify } from "smol-toml";
import { AGENT_MANIFEST } from "@/lib/contracts/agent";
import { Refusal } from "@/lib/contracts/errors";
import { modelIdSchema, providerOf } from "@/lib/contracts/models";
import { secretNameSchema } from "@/lib/contracts/secrets";
import { readAgentManifest } from "./agent-manifest";
import { parseFields } from "./fields";
import { quote } from "./wording";

interface Needs {
  /** What it needs of a provider, as a sentence. The gateway does not translate between APIs. */
  api: string | null;
  /** Providers known not to meet that need. */
  excludedProviders: string[];
  exampleModel: string;
}

/** Each is an ordinary agent, in the folder of that name, whose manifest names no model. */
const READY_AGENTS = new Map<string, Needs>([
  ["researcher", { api: null, excludedProviders: [], exampleModel: "anthropic/claude-sonnet-5-5" }],
  ["mini-swe-agent", { api: null, excludedProviders: [], exampleModel: "anthropic/claude-sonnet-5-5" }],
  [
    "claude-code",
    {
      api: "It needs a provider with Anthropic's Messages API.",
      excludedProviders: ["openai"],
      exampleModel: "anthropic/claude-sonnet-5-5",
    },
  ],
  [
    "codex",
    {
      api: "It needs a provider with OpenAI's Responses API.",
      excludedProviders: ["anthropic"],
      exampleModel: "openai/gpt-6.1-sol",
    },
  ],
]);

export const READY_SLUGS = [...READY_AGENTS.keys()];

export interface ReadyAgent extends Needs {
  slug: string;
  name: string;
  description: string;
}

export interface ModelChoice {
  model: string;
  /** The name of the lab's secret that holds the provider's key. A local server may need none. */
  key?: string | null;
}

export async function describeReadyAgent(dir: string, slug: string): Promise<ReadyAgent> {
  const needs = READY_AGENTS.get(slug);
  if (!needs) {
    throw new Refusal(
      "invalid",
      `There is no ready agent ${quote(slug)}. They are ${READY_SLUGS.join(", ")}.`,
    );
  }
  const { manifest } = readAgentManifest(await readFile(path.join(dir, slug, AGENT_MANIFEST)));
  return { slug, name: manifest.name, description: manifest.description ?? "", ...needs };
}

/** The agent's files by name, with the model and its key added to the manifest. */
export async function readReadyAgent(dir: string, slug: string, choice: ModelChoice) {
  const { name, api, excludedProviders, exampleModel } = await describeReadyAgent(dir, slug);
  const model = parseFields(modelIdSchema, choice.model, "The model");
  const provider = providerOf(model);
  if (excludedProviders.includes(provider)) {
    throw new Refusal(
      "invalid",
      `${name} cannot use ${model}. ${api} Choose a model such as ${exampleModel}.`,
    );
  }
  // The message must not repeat it: what is typed here in error is usually the key itself.
  if (choice.key && !secretNameSchema.safeParse(choice.key).success) {
    throw new Refusal("invalid", "Give the name of a stored key, such as OPENAI_API_KEY, and not its value.");
  }
  const added = stringify({
    model,
    models: [model],
    ...(choice.key && { keys: { [provider]: choice.key } }),
  });

  const files = new Map<string, Uint8Array>();
  const entries = await readdir(path.join(dir, slug), { withFileTypes: true });
  const names = entries
    .filter((entry) => entry.isFile() && !entry.name.startsWith("."))
    .map(({ name }) => name);
  for (const file of names.sort()) {
    const bytes = await readFile(path.join(dir, slug, file));
    files.set(
      file,
      file === AGENT_MANIFEST ? Buffer.concat([bytes, Buffer.from(`\n${added.trim()}\n`)]) : bytes,
    );
  }
  return files;
}
