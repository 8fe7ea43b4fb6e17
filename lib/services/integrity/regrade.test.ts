import { expect, test } from "vitest";
import { recompute } from "@/lib/boards/verify";
import { correctionScene, withGrader } from "../corrections/testing/scene";
import { ok } from "../testing/caller";
import { taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { raiseFlag } from "./testing/flag";

const portal = usePortal();

test("an audit outlasts a rescore, lapses with a regrade, and stays in a snapshot that verifies", async () => {
  const { maintainer, visitor } = portal;
  const scene = await correctionScene(portal);
  const { run, entry } = await scene.enter("one", 0.8);
  const auditAll = () => ok(maintainer.post(`/entries/${entry.id}/review/audits`, { note: "Read it." }));
  const row = async () => (await visitor.read("/benchmarks/bench/leaderboard")).entries[0];
  await auditAll();
  await ok(maintainer.put(`/runs/${run}/review/failures`, { modes: ["impatience"] }));
  const { id } = await ok(maintainer.post("/benchmarks/bench/snapshots", {}));

  const rescored = taskFiles({ metric: { reference: 2 } });
  await scene.apply(await scene.propose(rescored));
  expect(await row()).toMatchObject({ score: 0.4, review: { audited: true } });

  const regrade = await scene.propose(withGrader("mended", rescored));
  await scene.answer({ one: 0.6 });
  await scene.apply(regrade);
  expect(await row()).toMatchObject({ score: 0.3, review: { audited: false, failures: { impatience: 1 } } });
  expect((await visitor.read(`/runs/${run}/review`)).audit).toBe("lapsed");
  expect((await maintainer.read("/review-queue?list=leaders")).items).toMatchObject([
    { id: run, score: 0.3 },
  ]);
  await auditAll();
  expect((await row()).review.audited).toBe(true);
  await raiseFlag(portal.ctx, run);
  expect((await maintainer.read("/review-queue")).items).toMatchObject([
    { id: run, stake: { kind: "sets", now: 0.3 } },
  ]);

  const snapshot = await visitor.read(`/snapshots/${id}/download`);
  expect(snapshot.board.entries).toMatchObject([{ score: 0.8, review: { audited: true, tagged: 1 } }]);
  expect(recompute(snapshot).differences).toEqual([]);
});
