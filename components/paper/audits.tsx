import { counted } from "@/lib/contracts/amounts";
import type { AuditView, PaperView } from "@/lib/contracts/api/papers";
import { Badge } from "../ui/badge";
import { inertText } from "../ui/inert-text";
import { Empty } from "../ui/notice";
import { Section } from "../ui/section";
import { Time } from "../ui/time";
import { AuditForm } from "./audit-form";
import { FLAGS } from "./wording";

export function Audits({ view: { entry, task, run, audits, canAudit } }: { view: PaperView }) {
  const [latest, ...earlier] = audits;
  return (
    <Section
      title="Audit"
      id="audit"
      about="What a person found on reading the paper. The newest audit counts on the board, and none changes the score."
    >
      {latest ? (
        <article aria-label="Newest audit" className="card p-4">
          <Finding audit={latest} />
        </article>
      ) : (
        <Empty>Nobody has audited this paper.</Empty>
      )}
      {earlier.length > 0 && (
        <details className="card text-sm">
          <summary className="px-4 py-2.5 font-medium">{counted(earlier.length, "earlier audit")}</summary>
          <ol>
            {earlier.map((audit) => (
              <li key={audit.id} className="border-t border-line p-4">
                <Finding audit={audit} />
              </li>
            ))}
          </ol>
        </details>
      )}
      {canAudit && <AuditForm entry={entry} task={task} run={run} latest={latest} />}
    </Section>
  );
}

function Finding({ audit: { flags, note, by, createdAt } }: { audit: AuditView }) {
  return (
    <div className="space-y-2 text-sm wrap-anywhere">
      <div className="flex flex-wrap gap-1.5">
        {flags.length === 0 && <span className="font-medium">No fault found</span>}
        {flags.map((flag) => (
          <Badge key={flag} alarm means={FLAGS[flag].about}>
            {FLAGS[flag].name}
          </Badge>
        ))}
      </div>
      {note && <p className="whitespace-pre-line">{inertText(note)}</p>}
      <p className="text-xs text-muted">
        A person’s finding: by {by ? `${by}, ` : ""}a maintainer, <Time at={createdAt} />
      </p>
    </div>
  );
}
