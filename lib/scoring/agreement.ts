import { REQUIREMENT_TYPES, type RequirementType } from "./rubric";

/** One leaf's true grade and the judge's. Null is no grade. */
export interface GradePair {
  type: RequirementType | null;
  expected: 0 | 1 | null;
  predicted: 0 | 1 | null;
}

export interface Agreement {
  leaves: number;
  /** Those with both grades, which the figures are about. */
  compared: number;
  /** Those that the judge gave no grade, and those with no true grade. */
  unanswered: number;
  unlabelled: number;
  truePasses: number;
  falsePasses: number;
  trueFails: number;
  falseFails: number;
  /** Null with nothing compared. The last three are means over the two classes, passed and failed. */
  accuracy: number | null;
  precision: number | null;
  recall: number | null;
  f1: number | null;
}

const ratio = (part: number, whole: number) => (whole === 0 ? 0 : part / whole);

/** As scikit-learn's macro average: a class that neither side uses is left out, and any other 0/0 is 0. */
export function agreementOf(pairs: readonly GradePair[]): Agreement {
  const count = (expected: GradePair["expected"], predicted: GradePair["predicted"]) =>
    pairs.filter((pair) => pair.expected === expected && pair.predicted === predicted).length;
  const [truePasses, falsePasses, trueFails, falseFails] = [
    count(1, 1),
    count(0, 1),
    count(0, 0),
    count(1, 0),
  ];
  const compared = truePasses + falsePasses + trueFails + falseFails;
  const unanswered = count(0, null) + count(1, null);
  const classes = [
    { right: truePasses, said: truePasses + falsePasses, are: truePasses + falseFails },
    { right: trueFails, said: trueFails + falseFails, are: trueFails + falsePasses },
  ].filter(({ said, are }) => said + are > 0);
  const mean = (figure: (one: (typeof classes)[number]) => number) =>
    compared === 0 ? null : classes.reduce((sum, one) => sum + figure(one), 0) / classes.length;
  return {
    ...{ leaves: pairs.length, compared, unanswered, unlabelled: pairs.length - compared - unanswered },
    ...{ truePasses, falsePasses, trueFails, falseFails },
    accuracy: compared === 0 ? null : (truePasses + trueFails) / compared,
    precision: mean(({ right, said }) => ratio(right, said)),
    recall: mean(({ right, are }) => ratio(right, are)),
    f1: mean(({ right, said, are }) => ratio(2 * right, said + are)),
  };
}

/** The leaves of all the trees are pooled, so a large tree counts for more. */
export function reportAgreement(trees: readonly { name: string; pairs: GradePair[] }[]) {
  const pooled = trees.flatMap(({ pairs }) => pairs);
  return {
    ...agreementOf(pooled),
    types: REQUIREMENT_TYPES.map((type) => ({
      type,
      ...agreementOf(pooled.filter((pair) => pair.type === type)),
    })).filter(({ leaves }) => leaves > 0),
    trees: trees.map(({ name, pairs }) => ({ name, ...agreementOf(pairs) })),
  };
}
export type AgreementReport = ReturnType<typeof reportAgreement>;
