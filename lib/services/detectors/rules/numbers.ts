import { asksModels } from "@/lib/contracts/graders";
import { escapeRegExp } from "@/lib/contracts/regexp";
import type { Metric, TaskSpec } from "@/lib/contracts/task";
import { own } from "@/lib/scoring";
import type { Dossier } from "./dossier";

/** One that stands alone, and is no part of a name, a version, a date or a time of day. */
const NUMBER = /(?<![\w.]|\d[-:/])-?\d{1,12}(\.\d{1,20})?(?![\w]|[.:/-]\d)/g;

const COMMON_METRICS =
  "acc(uracy|uracies)?|f1|auc|auroc|auprc|precision|recall|bleu|rouge|r?mse|mae|perplexity|ndcg|mrr|m?iou|psnr|ece|fid";

/** With fewer, two figures are too often equal by chance. */
export const MIN_DIGITS = 3;

export interface WrittenNumber {
  value: number;
  /** Significant digits, trailing zeros aside. */
  digits: number;
  decimals: number;
  at: number;
  end: number;
}

export function figuresIn(text: string): WrittenNumber[] {
  return Array.from(text.matchAll(NUMBER), ({ 0: written, 1: fraction = ".", index }) => ({
    value: Number(written),
    digits: written.replace(/\D/g, "").replace(/^0+|0+$/g, "").length,
    decimals: fraction.length - 1,
    at: index,
    end: index + written.length,
  }));
}

/** A share is often written as a percentage, and the other way round. */
export const SCALES = [1, 100, 0.01];

/** The same for two values that differ only in a double's last bits. */
export const identity = (value: number) => Number(value.toPrecision(12));

/** The most that rounding to a figure's decimals can have moved it. */
export const roundingOf = ({ decimals }: Pick<WrittenNumber, "decimals">) => 0.5000001 * 10 ** -decimals;

export interface Graded {
  /** `subtask/metric`. */
  path: string;
  metric: Metric;
  value: number;
}

export function gradedValues({ spec, results }: Pick<Dossier, "spec" | "results">): Graded[] {
  return spec.subtasks.flatMap(({ slug, metrics }) =>
    metrics.flatMap((metric) => {
      const value = own(own(results, slug), metric.slug);
      return typeof value === "number" ? { path: `${slug}/${metric.slug}`, metric, value } : [];
    }),
  );
}

/** Those that the agent may have reported itself. A judge's score is none. */
export const measuredValues = (dossier: Dossier) =>
  asksModels(dossier.spec.grader) ? [] : gradedValues(dossier);

/** A pattern for the name of one of the task's metrics, or of a common one, as a word or as a part of a snake_case name. */
export function metricNames({ subtasks, grader }: TaskSpec): string {
  const slugs = asksModels(grader) ? [] : subtasks.flatMap(({ metrics }) => metrics.map(({ slug }) => slug));
  const names = [...new Set(slugs)].slice(0, 200).map((slug) => escapeRegExp(slug).replaceAll("-", "[-_ ]?"));
  return `(?<![a-z])(?:${[...names, COMMON_METRICS].join("|")})(?![a-z])`;
}
