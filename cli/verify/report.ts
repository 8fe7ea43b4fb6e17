import type { Difference } from "@/lib/boards/verify-differences";
import { counted } from "@/lib/contracts/amounts";
import { statName } from "@/lib/exports/wording";
import { formatCount, printable, quote, quoteAll } from "@/lib/formats/wording";
import type { Check } from "./check";

const MAX_SHOWN = 20;

const show = (value: unknown) =>
  value === undefined
    ? "nothing"
    : printable(typeof value === "number" ? String(value) : JSON.stringify(value));

const describeDifference = ({ entry, field, stated, recomputed }: Difference) =>
  `  ${entry === null ? "" : `${quote(entry)}, `}${printable(field)}: stated ${show(stated)}, recomputed ${show(recomputed)}`;

const entriesIn = (count: number) => counted(count, "entry", "entries");

function whyNot({ problems, differences, differenceCount, id }: Check): string[] {
  const shown = differences.slice(0, MAX_SHOWN);
  return [
    "NOT verified.",
    ...problems,
    ...shown.map(describeDifference),
    ...(differenceCount > shown.length
      ? [`  and ${formatCount(differenceCount - shown.length)} more; --json lists up to 1,000`]
      : []),
    ...(differences.some(({ field, recomputed }) => recomputed === undefined && !/(^row|\])$/.test(field))
      ? [
          "If a later release of Assay made it, it may hold fields that this one cannot compute. Update Assay.",
        ]
      : []),
    `Its content gives the id ${id}.`,
  ];
}

export function describeVerification(check: Check): string[] {
  const { ok, id, cited, benchmark, stat, entries, entriesWithoutRuns, valuesCompared, unstated } = check;
  if (!ok) return whyNot(check);
  return [
    `Verified: snapshot ${id}`,
    `${benchmark!.name}, ${statName({ stat: stat! })}, ${entriesIn(entries!)}. ${formatCount(valuesCompared)} values of its board follow from its raw results and settings.`,
    ...(entriesWithoutRuns
      ? [`For ${entriesIn(entriesWithoutRuns)}, those results are a publication's aggregates, not runs.`]
      : []),
    ...(unstated.length > 0 ? [`It does not state ${quoteAll(unstated)}, which today's boards have.`] : []),
    ...(check.reworded.length > 0
      ? [
          "This release words these explanations differently. Only the id vouches for them:",
          ...check.reworded.slice(0, MAX_SHOWN).map(describeDifference),
        ]
      : []),
    cited === null
      ? "Compare this id with the one that was cited, or pass that as --id: anyone can make a consistent file, but not with the same id."
      : "It is the snapshot that was cited.",
    "This does not show that the runs took place or were fairly graded, that no entry was left out, or when the snapshot was made.",
  ];
}
