import { AGENT_MANIFEST } from "@/lib/contracts/agent";
import type { AgentReference, SubmitOptions } from "@/lib/contracts/api/submitting";
import { AGENT_LIMITS } from "@/lib/contracts/bundle-limits";
import { readAgent } from "@/lib/formats/agent-manifest";
import { freezeFiles, freezeUpload, type FrozenBundle } from "@/lib/formats/bundle";
import { asksForGateway } from "@/lib/formats/grant";
import type { UserActor } from "../actor";
import type { Context } from "../context";
import { spend } from "../rate-limit";
import { refuseStoredKeys } from "../secrets/in-upload";
import type { Agent } from "./plan";
import { filesOfReference } from "./reference";
import { resolveTarget, type SubmissionTarget } from "./target";

export type AgentUpload =
  | {
      archive: AsyncIterable<Uint8Array>;
      /** A function where they can be known only after the archive, as a form's fields may follow its file. */
      options: SubmitOptions | (() => Promise<SubmitOptions>);
    }
  | { reference: () => Promise<AgentReference>; options: SubmitOptions };

export async function agentOfBundle(bundle: FrozenBundle): Promise<Agent> {
  const { manifest, notices } = await readAgent(bundle);
  const dotEnv = bundle.files.some(({ path }) => /(^|\/)\.env(\.local)?$/.test(path))
    ? [
        "The agent includes a .env file. It is stored as it is, and your lab and the maintainers can download it.",
      ]
    : [];
  return { bundle, manifest, notices: [...new Set([...bundle.notices, ...notices, ...dotEnv])] };
}

/** Freezes an upload for `use`, and then removes whatever `use` did not store. */
export async function receiveAgent<Result>(
  ctx: Context,
  user: UserActor,
  upload: AgentUpload,
  use: (target: SubmissionTarget, agent: Agent) => Promise<Result>,
): Promise<Result> {
  if (!user.maintainer) await spend(ctx, "uploads", user.userId);
  const where = { scratchDir: ctx.blobs.scratchDir, limits: AGENT_LIMITS };
  const { options } = upload;
  let bundle: FrozenBundle;
  let spends = false;
  if ("reference" in upload) {
    const reference = await upload.reference();
    spends = reference.model !== undefined;
    bundle = await freezeFiles(await filesOfReference(ctx, reference), where);
  } else {
    if (typeof options !== "function") await resolveTarget(ctx, user, options);
    bundle = await freezeUpload(upload.archive, { ...where, manifest: AGENT_MANIFEST });
  }
  try {
    const known = typeof options === "function" ? await options() : options;
    const { lab } = await resolveTarget(ctx, user, known);
    // Before the manifest is read, as an error in it would quote a key that was pasted there.
    await refuseStoredKeys(ctx, lab.id, bundle);
    const agent = await agentOfBundle(bundle);
    spends ||= asksForGateway(agent.manifest);
    return await use(await resolveTarget(ctx, user, known, { spends }), agent);
  } finally {
    await bundle.dispose();
  }
}
