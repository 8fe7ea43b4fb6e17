import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { ok } from "@/lib/services/testing/caller";
import { agentFiles } from "@/lib/services/testing/fixtures";
import { usePortal } from "@/lib/services/testing/portal";
import { pushSample } from "@/lib/services/testing/push";
import { realRunner } from "@/lib/services/testing/real-runner";
import { until } from "@/lib/services/testing/until";
import { available } from "@/runner/testing/available";

const portal = usePortal();
const SOLVE = readFileSync(
  path.join(import.meta.dirname, "container/tasks/leaked-rows/solution/solve.sh"),
  "utf8",
);
const HALF = `
  [ -f "$AUDIT_DATA/test.tsv" ] && [ ! -e "$ASSAY_WORKSPACE/Dockerfile" ] || exit
  echo '{"leaked": ["t1"], "accuracy": 0.75}' > "$ASSAY_WORKSPACE/audit.json"`;

test.runIf(available("bubblewrap"))(
  "a task with a Dockerfile goes from a submission to the board",
  async () => {
    await pushSample(portal, "container");
    await realRunner(portal);
    const lab = await portal.lab("a");
    await Promise.all(
      Object.entries({ solved: SOLVE, half: HALF }).map(async ([name, script]) => {
        const { id } = await ok(lab.submit(tarGz(agentFiles(name, script)), { benchmark: "container" }));
        await until(async () => (await lab.read(`/submissions/${id}`)).status === "finished");
      }),
    );

    const { entries } = await portal.visitor.read("/benchmarks/container/leaderboard");
    expect(entries).toMatchObject([
      { entry: "solved", score: 1, completion: 1 },
      { entry: "half", score: 0, completion: 0.5 },
    ]);
    expect(entries[1].tasks[0].subtasks.filter(({ test }) => test)).toHaveLength(4);
    expect(entries[0].substitutes).toMatchObject([{ wanted: "node:22-slim" }]);
  },
);
