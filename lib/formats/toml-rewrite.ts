import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";

type Table = Record<string, unknown>;

interface Section {
  /** The table that it is written and replaced with. Empty for what stands above the first header. */
  group: string;
  /** The comments directly above its header. */
  lead: string;
  body: string;
}

const HEADER = /^\s*\[\[?\s*([\w.-]+)\s*]/;

/** Below `depth` names, a table goes with its parent. */
function sectionsOf(text: string, depth: number): Section[] {
  const sections = [{ group: "", lead: [] as string[], body: [] as string[] }];
  for (const line of text.split("\n")) {
    const { body } = sections.at(-1)!;
    const name = HEADER.exec(line)?.[1];
    if (name === undefined) body.push(line);
    else {
      const lead = body.splice(body.findLastIndex((above) => !above.startsWith("#")) + 1);
      sections.push({ group: name.split(".").slice(0, depth).join("."), lead, body: [line] });
    }
  }
  return sections.map(({ group, lead, body }) => ({
    group,
    lead: lead.join("\n"),
    body: body.join("\n").trim(),
  }));
}

function groupsOf(table: Table, depth: number): Map<string, string> {
  const groups = new Map<string, string>();
  for (const { group, body } of sectionsOf(stringify(table), depth))
    groups.set(group, `${groups.get(group) ?? ""}\n\n${body}`.trim());
  return groups;
}

function spliced(text: string, wanted: Table, depth: number): string {
  const [before, after] = [groupsOf(parse(text), depth), groupsOf(wanted, depth)];
  const written = new Set<string>();
  const parts = sectionsOf(text, depth).flatMap(({ group, lead, body }) => {
    const first = !written.has(group);
    written.add(group);
    if (before.get(group) === after.get(group)) return `${lead}\n${body}`.trim();
    return first && after.has(group) ? `${lead}\n${after.get(group)}`.trim() : [];
  });
  const added = [...after].filter(([group]) => !written.has(group)).map(([, body]) => body);
  return `${[...parts, ...added].filter(Boolean).join("\n\n")}\n`;
}

function says(text: string, plain: string): boolean {
  try {
    return isDeepStrictEqual(parse(text), parse(plain));
  } catch (error) {
    if (error instanceof TomlError) return false;
    throw error;
  }
}

const commentMarks = (text: string) => text.match(/(^|\s)#/g)?.length ?? 0;

/**
 * Makes a TOML text say `wanted`, and leaves the tables that do not change as they were typed. Headers are found by
 * their looks, so the result is read back, and the whole is written anew if it says anything else.
 */
export function rewriteToml(text: string, wanted: Table, depth: number) {
  const plain = `${stringify(wanted).trim()}\n`;
  const kept = spliced(text, wanted, depth);
  const result = says(kept, plain) ? kept : plain;
  const comments = (typed: string) => commentMarks(typed) - commentMarks(stringify(parse(typed)));
  return { text: result, lostComments: comments(result) < comments(text) };
}
