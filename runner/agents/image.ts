import { messageOf } from "@/lib/contracts/errors";
import { fullImageName, isPrivateImage, registryOf } from "@/lib/contracts/sources";
import { AgentFault } from "./fault";
import type { Preparation } from "./preparation";

/** The distribution specification's codes for a name, a digest or a caller that the registry does not know. */
const NOT_SERVED =
  /manifest[ _]unknown|name[ _]unknown|unauthorized|access (to the resource is )?denied|denied:|: denied\b/i;

/** Gives the name to run it by. */
export async function prepareOwnImage(
  { request, sandbox, signal }: Pick<Preparation, "request" | "sandbox" | "signal">,
  given: string,
): Promise<string> {
  if (isPrivateImage(given) && !request.privateSource) {
    throw new AgentFault(`Only a maintainer can allow an image from ${registryOf(given)}.`);
  }
  if (sandbox.name !== "podman" && sandbox.name !== "docker") {
    throw new Error("The agent comes as an image, which only a runner with Podman or Docker can run.");
  }
  const image = fullImageName(given);
  try {
    await sandbox.prepareImage(image, signal);
  } catch (cause) {
    const reason = messageOf(cause);
    if (!NOT_SERVED.test(reason.replaceAll(image, ""))) throw cause;
    throw new AgentFault(
      `The agent's image cannot be used. Check its digest, and that anyone may pull it. ${reason}`,
      { cause },
    );
  }
  return image;
}
