import { isRefusal } from "@/lib/contracts/errors";
import type { TaskSpec } from "@/lib/contracts/task";
import { CTRF, MAX_CTRF_BYTES, readAllTests, withoutSkipped } from "@/lib/formats/ctrf";
import { readReward } from "@/lib/formats/reward";
import { readPlainFile, readRewardFiles } from "./reward-files";
import type { ScriptReward } from "./script";

/** What a test.sh wrote: its reward, and the tests behind it. The reward stands whatever their report is like. */
export async function readTestResults(dir: string, spec: TaskSpec): Promise<ScriptReward> {
  const reward = readReward(await readRewardFiles(dir), spec);
  try {
    const report = await readPlainFile(dir, CTRF, MAX_CTRF_BYTES);
    if (!report) return reward;
    const all = readAllTests(report);
    return { ...reward, testNames: all.map(({ name }) => name), notes: { tests: withoutSkipped(all) } };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { ...reward, notices: [...reward.notices, `The tests are not listed. ${error.message}`] };
  }
}
