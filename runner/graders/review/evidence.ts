import type { NumbersFinding, ReferencesFinding } from "@/lib/contracts/graders/review";

/** What needs a reviewer's eye comes first, as the end may have to be cut. */
export function describeNumbers({ total, numbers, byChance, searched }: NumbersFinding): string {
  const traced = numbers.filter(({ found }) => found);
  return [
    `The paper has ${total} numbers that could be results. Of the ${numbers.length} listed, ${traced.length} were traced.`,
    ...(byChance
      ? [`Wrong numbers of the same kind are traced in ${Math.round(byChance * 100)}% of cases.`]
      : []),
    ...(searched?.complete === false ? ["Some files were too large to be searched whole."] : []),
    ...numbers
      .filter(({ found }) => !found)
      .map(({ written, context }) => `not traced: ${written} in "${context}"`),
    ...traced.map(
      ({ written, found }) => `traced: ${written} to ${found?.value} at ${found?.file}:${found?.line}`,
    ),
  ].join("\n");
}

const BY_CONCERN = ["not-found", "differs", "unchecked", "found"];

export function describeReferences({ total, references }: ReferencesFinding): string {
  const lines = BY_CONCERN.flatMap((wanted) => references.filter(({ verdict }) => verdict === wanted)).map(
    ({ cited, verdict, detail }) => `${verdict}: ${cited}${verdict === "found" ? "" : ` (${detail})`}`,
  );
  return [`The paper has ${total} references.`, ...lines].join("\n");
}
