import type { AgentReferenceInput } from "@/lib/contracts/api/submitting";
import type { Choices, LabChoice, ProviderChoice } from "./choices";

export const AGENT_KINDS = [
  { slug: "upload", name: "Upload" },
  { slug: "ready", name: "Ready agent" },
  { slug: "git", name: "Git repository" },
  { slug: "image", name: "Image" },
] as const;
export type Kind = (typeof AGENT_KINDS)[number]["slug"];

/** Two choices of key that no secret's name can be. */
export const NEW_KEY = "(new)";
export const NO_KEY = "(none)";

/** What has been typed and chosen. It is kept when the kind changes. */
export interface AgentForm {
  kind: Kind;
  ready?: string;
  git?: string;
  commit?: string;
  folder?: string;
  image?: string;
  command?: string;
  name?: string;
  /** Empty for none. */
  model?: string;
  key?: string;
  secrets?: string[];
}

/** A draft with its gaps filled, and with no choice that its lab or its agent rules out. */
export interface Settled extends AgentForm {
  providers: ProviderChoice[];
  provider: ProviderChoice | undefined;
  secrets: string[];
}

export function settle(draft: AgentForm, choices: Choices, lab: LabChoice | undefined): Settled {
  const stored = lab?.secrets ?? [];
  const agent =
    draft.kind === "ready"
      ? (choices.ready.find(({ slug }) => slug === draft.ready) ?? choices.ready[0])
      : undefined;
  const providers = choices.providers.filter(({ slug }) => !agent?.excludedProviders.includes(slug));
  const offered = providers.flatMap(({ models }) => models.map(({ slug }) => slug));
  const model =
    draft.kind === "upload"
      ? undefined
      : [draft.model, agent?.exampleModel, agent && offered[0]].find((id) => id && offered.includes(id));
  const provider = providers.find(({ slug }) => model?.startsWith(`${slug}/`));
  // A key chosen for one provider is never carried over to another.
  const chosen = draft.model === model ? draft.key : undefined;
  const usable = [...stored, NEW_KEY, NO_KEY];
  const key = provider && [chosen, provider.keyName, NEW_KEY].find((name) => name && usable.includes(name));
  const secrets = (draft.secrets ?? []).filter((name) => stored.includes(name) && name !== key);
  return { ...draft, ready: agent?.slug, providers, provider, model, key, secrets };
}

/** Null for an upload, and while something is missing. */
export function referenceInForm(draft: Settled): AgentReferenceInput | null {
  const { kind, ready, git, commit, image, command, model, secrets } = draft;
  if (draft.key === NEW_KEY) return null;
  const key = draft.key === NO_KEY ? null : draft.key;
  const declared = { name: draft.name || undefined, model, key, secrets };
  if (kind === "ready" && ready && model) return { ready, model, key };
  if (kind === "git" && git && commit) return { git, commit, folder: draft.folder || undefined, ...declared };
  if (kind === "image" && image && command) return { image, command, ...declared };
  return null;
}

/** The arguments of `assay submit` that name the same agent. What was typed freely is left to be filled in. */
export function argumentsOf({ kind, ready, model, key, provider, secrets, folder }: Settled): string[] {
  const own = {
    upload: ["./my-agent"],
    ready: [`--ready ${ready}`],
    git: ["ADDRESS --commit HASH", ...(folder ? ["--folder PATH"] : [])],
    image: ["--image NAME@DIGEST --command COMMAND"],
  }[kind];
  return [
    ...own,
    ...(model ? [`--model ${model}`] : []),
    ...(key === NO_KEY
      ? ["--no-key"]
      : key && key !== NEW_KEY && key !== provider?.keyName
        ? [`--key ${key}`]
        : []),
    ...(kind === "git" || kind === "image" ? secrets.map((name) => `--secret ${name}`) : []),
  ];
}
