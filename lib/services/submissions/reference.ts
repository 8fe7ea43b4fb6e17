import { stringify } from "smol-toml";
import { AGENT_MANIFEST } from "@/lib/contracts/agent";
import type { AgentReference } from "@/lib/contracts/api/submitting";
import { Refusal } from "@/lib/contracts/errors";
import { modelIdSchema, providerOf } from "@/lib/contracts/models";
import { usualKeyName } from "@/lib/contracts/secrets";
import { readyAgentFiles } from "../agents/ready";
import type { Context } from "../context";

/** The files that stand for an agent which was named and not uploaded. The same request gives the same bytes. */
export async function filesOfReference(
  ctx: Context,
  reference: AgentReference,
): Promise<Map<string, Uint8Array>> {
  const key = keyOf(reference);
  if ("ready" in reference) return readyAgentFiles(ctx, reference.ready, { model: reference.model, key });

  const { description, model, models, secrets, image } = reference;
  const keys = Object.entries({ ...reference.keys, ...(key && { [providerOf(model ?? "")]: key }) }).sort();
  const own =
    "git" in reference
      ? { source: { git: reference.git, commit: reference.commit, folder: reference.folder } }
      : { command: reference.command, setup: reference.setup, resume: reference.resume };
  const manifest = stringify({
    name:
      reference.name ?? nameFrom("git" in reference ? (reference.folder ?? reference.git) : reference.image),
    description,
    model,
    models: models?.length ? [...new Set(models)].sort() : undefined,
    secrets: secrets.length > 0 ? [...new Set(secrets)].sort() : undefined,
    image,
    keys: keys.length > 0 ? Object.fromEntries(keys) : undefined,
    ...own,
  });
  return new Map([[AGENT_MANIFEST, Buffer.from(manifest)]]);
}

function keyOf(reference: AgentReference): string | null {
  const { model, key } = reference;
  if (key === null) return null;
  if (!modelIdSchema.safeParse(model).success) {
    if (key) throw new Refusal("invalid", "key: needs a model, as provider/model, whose key it is.");
    return null;
  }
  const provider = providerOf(model ?? "");
  return key ?? ("ready" in reference ? undefined : reference.keys?.[provider]) ?? usualKeyName(provider);
}

/** The last part of an address or of an image's name. */
function nameFrom(place: string): string {
  const last = place.split("@sha256:", 1).join("").split("/").findLast(Boolean) ?? "";
  return last.replace(/\.git$|:.*/, "").slice(0, 80) || "agent";
}
