import { ok } from "@/lib/services/testing/caller";
import { ANYONE, maintainers } from "./statuses";

const PROPOSE = "/benchmarks/bench/corrections";

async function otherRules({ callers }) {
  const { floor } = await ok(callers.visitor.get("/benchmarks/bench"));
  return { rules: { normalization: "gap", floor: floor - 1 } };
}

const on =
  (ending, json = () => undefined) =>
  async (scene) => {
    const { id, preview } = await ok(scene.callers.maintainer.post(PROPOSE, await otherRules(scene)));
    return [`/corrections/${id}${ending}`, { json: json(preview) }];
  };

export const correctionCases = [
  ["proposeCorrection", async (scene) => [PROPOSE, { json: await otherRules(scene) }], maintainers(201)],
  ["listCorrections", () => ["/corrections"], maintainers()],
  ["getCorrection", on(""), maintainers()],
  ["raiseCorrection", on("", () => ({ raise: {} })), maintainers()],
  ["startRegrade", on("/regrade"), maintainers()],
  ["discardCorrection", on("/discard"), maintainers()],
  [
    "applyCorrection",
    on("/apply", ({ token }) => ({ token, note: "Scores are now by gap." })),
    maintainers(),
  ],
  ["listEditions", () => ["/benchmarks/bench/editions"], ANYONE],
  ["getEdition", () => ["/benchmarks/bench/editions/1"], ANYONE],
];
