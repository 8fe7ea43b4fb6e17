import { z } from "zod";

const HOST = String.raw`[a-z0-9](?:[a-z0-9_.-]*[a-z0-9])?`;
const PAGE_OF_REPOSITORY =
  /^https:\/\/github\.com\/[^/]+\/[^/]+\/(tree|blob|commit)\/|\/-\/(tree|blob|commit)\//;

/** No message repeats the address, which may hold a password. */
function gitAddressProblem(text: string): string | null {
  if (/^(ssh:|git:|[\w.-]+@[\w.-]+:)/i.test(text))
    return "must be the repository's https:// address, as runners hold no SSH keys";
  if (!/^https?:\/\/[\x21-\x7e]+$/i.test(text) || !URL.canParse(text))
    return "must be an https:// address, such as https://github.com/my-lab/my-agent";
  const { username, password, hostname, pathname, href } = new URL(text);
  if (username || password)
    return "must not hold a user name, password or token. Upload a private repository's files instead";
  if (/[?#]/.test(text)) return "must not have a ? or a #. The commit is given apart from the address";
  if (!new RegExp(`^${HOST}$`).test(hostname)) return "must name its host, or give an IPv4 address";
  if (!/^[\w.~%+@/-]*$/.test(pathname))
    return "may have only letters, digits and . _ ~ % + @ / - in its path";
  if (PAGE_OF_REPOSITORY.test(href))
    return "must be the address that you clone, not a page of the repository";
  return null;
}

const gitAddressSchema = z
  .string()
  .trim()
  .max(500)
  .superRefine((text, context) => {
    const message = gitAddressProblem(text);
    if (message) context.addIssue({ code: "custom", message });
  })
  .overwrite((text) => (URL.canParse(text) ? new URL(text).href : text));

export const gitSourceSchema = z.strictObject({
  git: gitAddressSchema,
  commit: z
    .string()
    .trim()
    .toLowerCase()
    .regex(
      /^([0-9a-f]{40}|[0-9a-f]{64})$/,
      "must be a commit's full hash, as `git rev-parse HEAD` prints it. A branch or a tag can move",
    ),
  /** Where agent.toml is, if not at the top. */
  folder: z
    .string()
    .trim()
    .max(200)
    .overwrite((text) => text.replace(/^\.\/|\/$/g, ""))
    .refine(
      (text) => text.split("/").every((name) => /^[\p{L}\p{N}_. +@-]+$/u.test(name) && !/^\.\.?$/.test(name)),
      "must be a path inside the repository, such as agents/mine",
    )
    .optional(),
});
export type GitSource = z.infer<typeof gitSourceSchema>;

/** What the address alone shows. Where a name leads is checked by the runner, as it connects. */
export function isPrivateGitAddress(address: string): boolean {
  const { protocol, hostname } = new URL(address);
  return (
    protocol !== "https:" || /^[^.]*$|^[\d.]+$|\.(localhost|local|internal|lan|home\.arpa)$/.test(hostname)
  );
}

const NAME_PART = String.raw`[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*`;
const IMAGE = new RegExp(
  String.raw`^(?<path>(?:${HOST}(?::\d{1,5})?/)?${NAME_PART}(?:/${NAME_PART})*)(?::\w[\w.-]{0,127})?(?<digest>@sha256:[0-9a-f]{64})?$`,
);

/** Podman's prefix for an image that was built or imported on its host. No registry has it. */
const isLocalImage = (image: string) => image.startsWith("localhost/");

export const imageSchema = z
  .string()
  .trim()
  .superRefine((text, context) => {
    const parts = text.length <= 400 ? IMAGE.exec(text)?.groups : undefined;
    if (parts && (parts.digest || isLocalImage(text))) return;
    const message = parts
      ? "must end in its digest, @sha256:…, since a tag can be moved to another image. `docker push` prints it"
      : "must be an image's name and digest, such as ghcr.io/my-lab/my-agent@sha256:…";
    context.addIssue({ code: "custom", message });
  });

/** The name with its registry, so that no engine's own search list decides where it comes from. */
export function fullImageName(image: string): string {
  const [first = "", ...rest] = image.split("/");
  if (rest.length === 0) return `docker.io/library/${image}`;
  return /[.:]/.test(first) || first === "localhost" ? image : `docker.io/${image}`;
}

export const registryOf = (image: string) => fullImageName(image).split("/", 1).join("");

/** An engine pulls by itself and follows where a registry sends it, so only these are open to every lab. */
export const PUBLIC_REGISTRIES = [
  "docker.io",
  "ghcr.io",
  "quay.io",
  "nvcr.io",
  "gcr.io",
  "public.ecr.aws",
  "registry.gitlab.com",
  "mcr.microsoft.com",
];

export const isPrivateImage = (image: string) => !PUBLIC_REGISTRIES.includes(registryOf(image));
