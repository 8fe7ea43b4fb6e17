import { likelyKey } from "@/lib/formats/likely-key";
import { clientSettings } from "./client";
import { portalSettings } from "./portal";
import type { Variables } from "./read";
import { runnerSettings } from "./runner";

/** The names that the readers ask for, so that there is no second list to keep up. */
function knownSettings(): string[] {
  const asked = new Set<string>();
  const none = new Proxy<Variables>({}, { get: (_, name) => void asked.add(String(name)) });
  for (const reader of [portalSettings, runnerSettings, clientSettings]) {
    try {
      reader(none);
    } catch {
      // A runner refuses to go without its settings, having asked for them all.
    }
  }
  return [...asked];
}

/** A line for each ASSAY_ name that nothing reads. It is no error: Kubernetes, for one, makes up such names. */
export function unknownSettings(variables: Variables = process.env): string[] {
  const known = knownSettings();
  const bare = (name: string) => name.replace(/^ASSAY_/i, "").toLowerCase();
  const byBareName = new Map(known.map((name) => [bare(name), name]));
  return Object.keys(variables)
    .filter((name) => /^ASSAY_/i.test(name) && variables[name]?.trim() && !known.includes(name))
    .sort()
    .map((name) => {
      const meant = byBareName.get(likelyKey(bare(name), [...byBareName.keys()]) ?? "");
      return `${name} is no setting of Assay's, so it does nothing.${meant ? ` Did you mean ${meant}?` : ""}`;
    });
}

export const isRunnerShell = (variables: Variables = process.env) =>
  Boolean(variables.ASSAY_RUNNER_ID?.trim());
