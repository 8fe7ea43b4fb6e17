import { counted, formatCount } from "@/lib/contracts/amounts";
import type { Agreement, AgreementReport } from "@/lib/scoring/agreement";
import { table } from "../terminal/table";

const HEADINGS = ["", "Compared", "No answer", "Precision", "Recall", "F1", "Accuracy"];

const rowOf = (label: string, { compared, unanswered, precision, recall, f1, accuracy }: Agreement) => [
  label,
  ...[compared, unanswered].map(formatCount),
  ...[precision, recall, f1, accuracy].map((figure) => figure?.toFixed(3) ?? "–"),
];

export function describeAgreement(report: AgreementReport): string[] {
  const { types, trees, truePasses, falsePasses, trueFails, falseFails, unanswered, unlabelled } = report;
  const rows = [
    HEADINGS,
    rowOf("All leaves", report),
    ...types.map((one) => rowOf(`  ${one.type}`, one)),
    ...(trees.length > 1 ? trees.map((one) => rowOf(one.name, one)) : []),
  ];
  const apart = [
    unanswered > 0 && `${counted(unanswered, "leaf", "leaves")} that the judge did not answer`,
    unlabelled > 0 && `${counted(unlabelled, "leaf", "leaves")} with no expected grade`,
  ].filter(Boolean);
  return [
    ...table(rows, (column) => column > 0),
    "",
    `The judge passed ${formatCount(truePasses)} rightly and ${formatCount(falsePasses)} wrongly, and failed ${formatCount(trueFails)} rightly and ${formatCount(falseFails)} wrongly.`,
    "Precision, recall and F1 are means over the two classes, passed and failed.",
    ...(apart.length > 0 ? [`The figures leave out ${apart.join(", and ")}.`] : []),
  ];
}
