import { AGENT_MANIFEST, type AgentManifest } from "@/lib/contracts/agent";
import { providerOf } from "@/lib/contracts/models";
import { GATEWAY_KEY_NAMES, usualKeyName } from "@/lib/contracts/secrets";
import { AgentFault } from "./fault";

const ITS = `The repository's ${AGENT_MANIFEST}`;

const modelsOf = ({ model, models = [] }: AgentManifest) => (model ? [model, ...models] : models);

/** The secrets that would be held by the gateway, whichever model the submitter chose. */
function keysOf(manifest: AgentManifest): string[] {
  const usual = [...GATEWAY_KEY_NAMES, ...modelsOf(manifest).map(providerOf).map(usualKeyName)];
  return [...manifest.secrets.filter((name) => usual.includes(name)), ...Object.values(manifest.keys ?? {})];
}

/** The repository says how the agent runs. What it may use is the submission's to say, and never grows here. */
export function adoptManifest(
  submitted: AgentManifest,
  found: AgentManifest,
): { manifest: AgentManifest; notices: string[] } {
  if (found.source) {
    throw new AgentFault(`${ITS} has a [source] of its own. Submit the address and commit that it names.`);
  }
  const keys = keysOf(found);
  const given = modelsOf(submitted);
  const lacking = [
    ...found.secrets
      .filter((name) => !keys.includes(name) && !submitted.secrets.includes(name))
      .map((name) => `the secret ${name}`),
    ...(found.models ?? [])
      .filter((id) => !given.includes(id) && id !== found.model)
      .map((id) => `the model ${id}`),
    ...(found.model && given.length === 0 && (keys.length > 0 || found.models)
      ? [`a model (it names ${found.model})`]
      : []),
    ...(found.image && !submitted.image ? [`the image ${found.image}`] : []),
  ];
  if (lacking.length > 0) {
    throw new AgentFault(
      `${ITS} asks for more than the submission gave: ${lacking.join(", ")}. Submit it again with ${lacking.length > 1 ? "them" : "that"}.`,
    );
  }
  const notices = (["model", "image"] as const)
    .filter((key) => found[key] && submitted[key] && found[key] !== submitted[key])
    .map((key) => `${ITS} names the ${key} ${found[key]}. The submission's is used: ${submitted[key]}.`);
  const { command, setup, resume } = found;
  return {
    manifest: { ...submitted, command, setup, resume },
    notices: [...notices, `${ITS} gives the command: ${command}`],
  };
}
