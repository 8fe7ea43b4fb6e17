"use client";

import { counted } from "@/lib/contracts/amounts";
import { api } from "../ui/api";
import { Notice } from "../ui/notice";
import { useReply } from "../ui/use-reply";
import { RulesLine } from "./rules-line";

interface Props {
  benchmark: string;
  lab: string | undefined;
}

function Asked({ benchmark: slug, lab }: Props) {
  const { reply: rules } = useReply((signal) =>
    api("GET /benchmarks/{slug}/rules", { params: { slug }, signal }),
  );
  if (!rules) return null;
  const use = rules.labs.find((use) => use.lab.slug === lab);
  const used = [
    use && rules.submissionsPerLab && counted(use.submissions, "submission"),
    use && rules.entriesPerLab && counted(use.entries, "entry", "entries"),
  ].filter(Boolean);
  const line = (
    <RulesLine rules={rules} more={used.length > 0 ? [`Yours has used ${used.join(" and ")}.`] : []} />
  );
  if (rules.state === "open") return line;
  return (
    <Notice
      alarm
      title={`${rules.benchmark.name} ${rules.state === "closed" ? "has closed" : "is not open yet"}`}
    >
      {line}
    </Notice>
  );
}

/** A benchmark's times and quotas, with what the lab has used, before it sends anything. */
export const SubmissionRules = (props: Props) => <Asked key={props.benchmark} {...props} />;
