import { AGENT_MANIFEST, agentManifestSchema, COMMAND_KEYS, type AgentManifest } from "@/lib/contracts/agent";
import { Refusal } from "@/lib/contracts/errors";
import type { FrozenBundle } from "./bundle";
import { parseFields } from "./fields";
import { likelyKey } from "./likely-key";
import { readTomlTable } from "./toml";
import { formatCount, quote } from "./wording";

const MAX_MANIFEST_BYTES = 64 * 1024;
const MAX_KEYS_NAMED = 10;
const KEYS = Object.keys(agentManifestSchema.shape);

/** What other tools' manifests call the same things. */
const SYNONYMS = new Map([
  ["title", "name"],
  ["cmd", "command"],
  ["run", "command"],
  ["entrypoint", "command"],
  ["summary", "description"],
  ["llm", "model"],
  ["cutoff", "training_cutoff"],
  ["knowledge_cutoff", "training_cutoff"],
  ["env", "secrets"],
  ["install", "setup"],
  ["build", "setup"],
  ["docker_image", "image"],
  ["git", "source"],
]);

export interface AgentReading {
  manifest: AgentManifest;
  notices: string[];
}

export function readAgentManifest(bytes: Uint8Array): AgentReading {
  const { table, notices } = readTomlTable(bytes, AGENT_MANIFEST, MAX_MANIFEST_BYTES);
  if (Object.keys(table).length === 0) {
    throw new Refusal(
      "invalid",
      `${AGENT_MANIFEST} is empty. It needs a name and a command, such as name = "my-agent" and command = "node main.mjs".`,
    );
  }
  const unknown = describeUnknownKeys(table);
  refuseStrays(table);
  const manifest = parseFields(agentManifestSchema, table, AGENT_MANIFEST, unknown);
  for (const key of COMMAND_KEYS.filter((key) => /[“”‘’\u00a0]|\s[–—]\w/.test(manifest[key] ?? ""))) {
    notices.push(
      `The ${key} in ${AGENT_MANIFEST} has curly quotes, long dashes or no-break spaces, which a shell takes as ordinary letters. If it was pasted, retype it.`,
    );
  }
  return {
    manifest: { ...manifest, secrets: [...new Set(manifest.secrets)] },
    notices: [...notices, ...unknown],
  };
}

export async function readAgent(bundle: Pick<FrozenBundle, "readFile">): Promise<AgentReading> {
  const bytes = await bundle.readFile(AGENT_MANIFEST, MAX_MANIFEST_BYTES);
  if (!bytes) throw new Refusal("invalid", `The agent has no ${AGENT_MANIFEST}. Add one to its top folder.`);
  return readAgentManifest(bytes);
}

/** TOML gives a key to the last [header] above it, so one added at the end of the file lands in that table. */
function refuseStrays(table: Record<string, unknown>): void {
  for (const header of ["keys", "source"]) {
    const inner = table[header];
    const stray =
      typeof inner === "object" && inner !== null && KEYS.find((key) => Object.hasOwn(inner, key));
    if (stray) throw new Refusal("invalid", `${AGENT_MANIFEST}: move ${stray} above the [${header}] line.`);
  }
}

function describeUnknownKeys(table: Record<string, unknown>): string[] {
  const unknown = Object.keys(table).filter((key) => !KEYS.includes(key));
  const notices = unknown
    .slice(0, MAX_KEYS_NAMED)
    .map(
      (key) =>
        `${AGENT_MANIFEST} has the unknown key ${quote(key)}, which is ignored. ${advise(key, table[key])}`,
    );
  const more = unknown.length - notices.length;
  return more > 0 ? [...notices, `${AGENT_MANIFEST} has ${formatCount(more)} more unknown keys.`] : notices;
}

function advise(key: string, value: unknown): string {
  if (typeof value === "object" && value !== null && KEYS.some((known) => Object.hasOwn(value, known))) {
    return "Remove its [header] line: the keys belong at the top of the file.";
  }
  const meant = SYNONYMS.get(key.toLowerCase()) ?? likelyKey(key, KEYS);
  return meant ? `Did you mean ${quote(meant)}?` : `The keys are ${KEYS.join(", ")}.`;
}
