import { AGENT_REFERENCES, type AgentReference } from "@/lib/contracts/api/submitting";
import { describeIssues } from "@/lib/contracts/common";
import { Refusal } from "@/lib/contracts/errors";

/** The options of `assay submit` that describe an agent. */
export interface AgentFlags {
  ready?: string;
  image?: string;
  commit?: string;
  folder?: string;
  command?: string;
  name?: string;
  model?: string;
  /** False after --no-key. */
  key?: string | false;
  alsoModel?: string[];
  secret?: string[];
}

const COMMON = ["model", "key"];
const DECLARED = [...COMMON, "image", "name", "alsoModel", "secret"];

const KINDS = {
  ready: { what: "a ready agent", takes: [...COMMON, "ready"], needs: ["model"] },
  git: { what: "a git address", takes: [...DECLARED, "commit", "folder"], needs: ["commit"] },
  image: { what: "an image", takes: [...DECLARED, "command"], needs: ["command"] },
  files: { what: "a folder or an archive, whose agent.toml says that", takes: [], needs: [] },
} satisfies Record<string, { what: string; takes: string[]; needs: string[] }>;

const FLAG_OF_FIELD = new Map([
  ["git", "The address"],
  ["models", "--also-model"],
  ["secrets", "--secret"],
]);

const flagOf = (name: string) => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

function kindOf(place: string | undefined, { ready, image }: AgentFlags): keyof typeof KINDS {
  if (place !== undefined) return /^([a-z+]+:\/\/|git@)/i.test(place) ? "git" : "files";
  if (ready !== undefined) return "ready";
  if (image !== undefined) return "image";
  throw new Refusal("invalid", "Name the agent: a folder, an archive, a git address, --ready or --image.");
}

/** Null for files on this machine. Checked here, so that a password in an address never leaves it. */
export function referenceOf(place: string | undefined, flags: AgentFlags): AgentReference | null {
  const kind = kindOf(place, flags);
  const { what, takes, needs }: { what: string; takes: string[]; needs: string[] } = KINDS[kind];
  const given = Object.keys(flags);
  const extra = given.find((name) => !takes.includes(name));
  if (extra) throw new Refusal("invalid", `${flagOf(extra)} does not go with ${what}.`);
  const missing = needs.find((name) => !given.includes(name));
  if (missing) throw new Refusal("invalid", `${flagOf(missing)} is required with ${what}.`);
  if (kind === "files") return null;

  const { key, alsoModel, secret, ...same } = flags;
  const parsed = AGENT_REFERENCES[kind].safeParse({
    ...same,
    ...(kind === "git" && { git: place }),
    ...(alsoModel && { models: alsoModel }),
    ...(secret && { secrets: secret }),
    key: key === false ? null : key,
  });
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.map((issue) => {
    const field = String(issue.path[0]);
    return { ...issue, path: [FLAG_OF_FIELD.get(field) ?? flagOf(field)] };
  });
  throw new Refusal("invalid", `${describeIssues({ issues })}.`);
}
