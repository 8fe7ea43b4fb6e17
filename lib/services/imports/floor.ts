import type { BoardData } from "@/lib/contracts/board-data";
import { Refusal } from "@/lib/contracts/errors";
import { TaskScorer } from "@/lib/scoring";

/** A hosted board always has one: without it, a later failed run could beat a poor result. */
export function chooseFloor(
  data: BoardData,
  given: number | undefined,
): { floor: number; notices: string[] } {
  if (given !== undefined || data.rules.normalization === "ratio") return { floor: given ?? 0, notices: [] };

  const scorers = new Map(data.tasks.map((task) => [task.slug, new TaskScorer(task, data.rules)]));
  let [lowest, missing] = [0, false];
  for (const { runs } of data.entries) {
    for (const { task, results } of runs) {
      const scorer = scorers.get(task)!;
      for (const value of scorer.counted(scorer.score(results).subtasks)) {
        if (value === null) missing = true;
        else lowest = Math.min(lowest, value);
      }
    }
  }
  const floor = Math.floor(lowest);
  const ask = (why: string) =>
    new Refusal(
      "invalid",
      `${why} Set a floor (--floor): the score of a failed run, to which lower ones are raised. ${floor} is at or below all of these.`,
    );
  if (data.rules.normalization === "gap")
    throw ask("With gap normalization, a failed run would beat one below the baseline.");
  if (floor < 0 && missing)
    throw ask("Some scores are negative and some results are missing, so failing would beat a poor result.");
  const notice = `Some scores are negative, so the floor, which a failed run will score, is ${floor}. You can set another (--floor).`;
  return { floor, notices: floor < 0 ? [notice] : [] };
}
