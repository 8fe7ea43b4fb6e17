import { formatCount } from "@/lib/contracts/amounts";
import type { PaperView } from "@/lib/contracts/api/papers";
import { inertText } from "../ui/inert-text";
import { Empty } from "../ui/notice";
import { Section } from "../ui/section";

type Checked = NonNullable<PaperView["references"]>;
type Verdict = Checked["references"][number]["verdict"];

const VERDICTS: Record<Verdict, { name: string; means: string | null }> = {
  "not-found": {
    name: "Not found",
    means: "Every service answered, and none has these. They may be made up, or merely not indexed.",
  },
  differs: { name: "Found, with other details", means: "A work was found, but not quite as it is cited." },
  unchecked: {
    name: "Could not check",
    means: "The look-up could not be completed. That says nothing about whether these are real.",
  },
  found: { name: "Found", means: null },
};

export function References({ checked: { total, references } }: { checked: Checked }) {
  return (
    <Section
      title="References"
      id="references"
      about="A program tries to find each one in arXiv, Crossref and Semantic Scholar. Only a person’s audit calls one fake."
    >
      {references.length === 0 && <Empty>No reference was found in the paper.</Empty>}
      {Object.entries(VERDICTS).map(([verdict, { name, means }]) => {
        const some = references.filter((reference) => reference.verdict === verdict);
        if (some.length === 0) return null;
        return (
          <details key={verdict} open={verdict !== "found"} className="card text-sm">
            <summary className="px-4 py-2.5">
              <span className="font-medium">
                {name} ({formatCount(some.length)})
              </span>{" "}
              {means && <span className="block text-muted">{means}</span>}
            </summary>
            <ul aria-label={name} className="wrap-anywhere">
              {some.map(({ cited, detail, url }, at) => (
                <li key={at} className="space-y-0.5 border-t border-line px-4 py-2">
                  <p>{inertText(cited)}</p>
                  <p className="text-xs text-muted">
                    {inertText(detail)}{" "}
                    {url && (
                      <a href={url} rel="nofollow noreferrer" className="link">
                        See it at {new URL(url).host}
                      </a>
                    )}
                  </p>
                </li>
              ))}
            </ul>
          </details>
        );
      })}
      {total > references.length && (
        <p className="text-sm text-muted">
          Only {formatCount(references.length)} of its {formatCount(total)} references are listed.
        </p>
      )}
    </Section>
  );
}
