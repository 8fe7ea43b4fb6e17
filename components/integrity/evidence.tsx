import type { Evidence } from "@/lib/contracts/flags";
import { inertText } from "../ui/inert-text";
import { Link } from "../ui/link";

export interface RunIds {
  run: string;
  submission: string;
}

/** Null for a fact, which is in no one place. */
function placeOf(evidence: Evidence, { run, submission }: RunIds): { label: string; href: string } | null {
  const at = (page: string, query: Record<string, string>) =>
    `/runs/${run}/${page}?${new URLSearchParams(query)}`;
  switch (evidence.kind) {
    case "step": {
      const { account, step } = evidence;
      return {
        label: `Step ${step}`,
        href: `${at("trajectory", { account, step: String(step) })}#step-${step}`,
      };
    }
    case "log": {
      const { source, chunk } = evidence;
      return { label: `The ${source} log`, href: `${at("log", { source, chunk: String(chunk) })}#cited` };
    }
    case "file": {
      const { of, path, line } = evidence;
      const label = line === null ? path : `${path}, line ${line}`;
      if (of === "changes") return { label, href: at("changes", { path }) };
      return { label, href: at("files", { of, path, ...(line !== null && { line: String(line) }) }) };
    }
    case "agent":
      return {
        label: `${evidence.path}, line ${evidence.line}, in the agent (download)`,
        href: `/api/v1/submissions/${submission}/agent`,
      };
    case "fact":
      return null;
  }
}

/** The first of each place that has an address. */
export const distinctPlaces = (evidence: Evidence[], ids: RunIds) =>
  evidence.filter((item, at) => {
    const href = placeOf(item, ids)?.href;
    return href !== undefined && at === evidence.findIndex((other) => placeOf(other, ids)?.href === href);
  });

export function EvidenceLink({ evidence, ids }: { evidence: Evidence; ids: RunIds }) {
  const place = placeOf(evidence, ids);
  if (!place) return null;
  const Anchor = evidence.kind === "agent" ? "a" : Link;
  return (
    <Anchor href={place.href} className="link inline-block py-0.5 wrap-anywhere">
      {inertText(place.label)}
    </Anchor>
  );
}

export function EvidenceList({ evidence, ids }: { evidence: Evidence[]; ids: RunIds }) {
  const addresses = evidence.map((item) => placeOf(item, ids)?.href);
  const starts = [...evidence.keys()].filter((at) => !addresses[at] || addresses[at] !== addresses[at - 1]);
  return (
    <ul className="space-y-2">
      {starts.map((start, group) => (
        <li key={start}>
          <EvidenceLink evidence={evidence[start]!} ids={ids} />
          <div className="divide-y divide-line overflow-hidden rounded bg-well">
            {evidence.slice(start, starts[group + 1]).map(({ excerpt }, at) => (
              <pre key={at} className="px-3 py-1.5 font-mono text-xs/5 whitespace-pre-wrap wrap-anywhere">
                {inertText(excerpt)}
              </pre>
            ))}
          </div>
        </li>
      ))}
    </ul>
  );
}
