"use client";

import { REMEDIES, type CorrectionView, type Remedy, type TaskChange } from "@/lib/contracts/api/corrections";
import { curatedPath } from "../drafts/paths";
import { shortVersion } from "../task/version-badge";
import { api } from "../ui/api";
import { Badge } from "../ui/badge";
import { ConfirmButton } from "../ui/confirm-button";
import { Link } from "../ui/link";
import { Row, Rows } from "../ui/rows";
import { describeRulesChange, CHANGE_WORDS, meaningOf } from "./wording";

const isRemedy = (kind: string): kind is Remedy => REMEDIES.includes(kind as Remedy);

const otherRemedies = ({ kind, least }: TaskChange) =>
  isRemedy(least) ? REMEDIES.slice(REMEDIES.indexOf(least)).filter((remedy) => remedy !== kind) : [];

const short = (hash: string | null) => hash && <code key={hash}>{shortVersion(hash)}</code>;

export function ChangeList({ correction }: { correction: CorrectionView }) {
  const { id, benchmark, changes, rules, preview } = correction;
  function choose(task: string, remedy: Remedy) {
    const chosen = changes.flatMap(({ task, kind }) => (isRemedy(kind) ? [[task, kind] as const] : []));
    const raise = { ...Object.fromEntries(chosen), [task]: remedy };
    return api("PATCH /corrections/{id}", { params: { id }, body: { raise } });
  }

  return (
    <Rows>
      {rules && <Row title="Scoring rules" detail={describeRulesChange(rules)} />}
      {changes.map((change) => {
        const { task, title, kind, least, from, to, reasons } = change;
        return (
          <Row
            key={task}
            title={
              <>
                {from || correction.state === "applied" ? (
                  <Link href={curatedPath(benchmark.slug, task)} className="link">
                    {title}
                  </Link>
                ) : (
                  title
                )}{" "}
                <Badge>{kind}</Badge>
              </>
            }
            detail={
              <div className="space-y-1 wrap-anywhere">
                <p>
                  {meaningOf(kind, correction.source).means}{" "}
                  {kind !== least && `A maintainer chose this; a ${least} would do.`}
                </p>
                {reasons.length > 0 && (
                  <ul className="list-disc pl-5 text-ink">
                    {reasons.map((reason) => (
                      <li key={reason}>{reason}</li>
                    ))}
                  </ul>
                )}
                <p>
                  Version {short(from)}
                  {from && to && " to "}
                  {short(to)}
                </p>
              </div>
            }
          >
            {preview &&
              otherRemedies(change).map((remedy) => (
                <ConfirmButton
                  key={remedy}
                  small
                  label={`Make it a ${remedy}`}
                  question={`Make ${title} a ${remedy}?`}
                  confirm={`Preview a ${remedy}`}
                  action={() => choose(task, remedy)}
                >
                  {CHANGE_WORDS[remedy].means} The preview is made again, and the board does not move yet.
                </ConfirmButton>
              ))}
          </Row>
        );
      })}
    </Rows>
  );
}
