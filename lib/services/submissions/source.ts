import { AGENT_MANIFEST } from "@/lib/contracts/agent";
import { Refusal } from "@/lib/contracts/errors";
import { isPrivateGitAddress, isPrivateImage, PUBLIC_REGISTRIES, registryOf } from "@/lib/contracts/sources";
import { quoteAll } from "@/lib/formats/wording";
import type { PinnedTask } from "../benchmarks/load";
import type { Agent } from "./plan";
import type { SubmissionTarget } from "./target";

const HOW = "by submitting it with privateSource (--private-source)";

/** Checks what a runner will have to fetch for the agent, and gives the notices about it. */
export function checkSource(
  target: SubmissionTarget,
  { manifest, bundle }: Agent,
  tasks: PinnedTask[],
): string[] {
  const { source, image } = manifest;
  if (source && isPrivateGitAddress(source.git) && !target.privateSource) {
    throw new Refusal(
      "forbidden",
      `${source.git} is a private address, or not https. Only a maintainer can allow that, ${HOW}. You can upload the agent's folder instead.`,
    );
  }
  if (image && isPrivateImage(image) && !target.privateSource) {
    throw new Refusal(
      "forbidden",
      `Only a maintainer can allow an image from ${registryOf(image)}, ${HOW}. Any lab can use ${PUBLIC_REGISTRIES.join(", ")}.`,
    );
  }

  const notices = [];
  if (source && !target.smoke) {
    notices.push(
      `Only a runner reads the repository. If the commit is missing, or its ${AGENT_MANIFEST} asks for more than is given here, every run fails. Try a smoke run first.`,
    );
  }
  if (source && bundle.files.length > 1)
    notices.push(`${AGENT_MANIFEST} has a [source], so the files beside it are not used.`);
  if (image && !image.includes("@"))
    notices.push(
      `${image} has no digest, so the runs use whatever has that name on their runner at the time.`,
    );
  const withImages = tasks.filter(({ spec }) => spec.image).map(({ slug }) => slug);
  if (image && withImages.length > 0) {
    notices.push(
      `Your agent runs in its own image, and so without what the task's image installs, on ${quoteAll(withImages)}. The task's image is still used for grading.`,
    );
  }
  return notices;
}
