export type BuildVariables = Map<string, string>;

/** Variables that name one another can double a word's length with every line. */
const MAX_CHARS = 32 * 1024;

const PART = /\\([^])|["']|\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)(?::([-+])([^${}"'\\]*))?}|\$\{|[^]/g;

/**
 * A word of a Dockerfile with its quotes removed and its variables filled in. A variable that is not known
 * becomes `otherwise`. Null where that is null, and for a form that only a builder reads.
 */
export function expandWord(word: string, known: BuildVariables, otherwise: "" | null): string | null {
  let quoting = "";
  let result = "";
  for (const [part, escaped, bare, braced, test, other = ""] of word.matchAll(PART)) {
    const name = bare ?? braced;
    if (quoting === "'" && escaped === "'") return null;
    if (part === quoting) quoting = "";
    else if (quoting === "'") result += part;
    else if (quoting === "" && (part === "'" || part === '"')) quoting = part;
    else if (escaped) result += quoting && !'"$\\'.includes(escaped) ? part : escaped;
    else if (part === "${") return null;
    else if (name === undefined) result += part;
    else {
      const value = known.get(name) ?? otherwise;
      if (value === null) return null;
      result += test === "+" ? value && other : value || other;
    }
    if (result.length > MAX_CHARS) return null;
  }
  return quoting ? null : result;
}
