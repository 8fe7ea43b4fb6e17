import { expect, test } from "vitest";
import { entry, reference, table } from "../imports/testing/results";
import { ok, refused } from "../testing/caller";
import { usePortal } from "../testing/portal";

const portal = usePortal();
const TASKS = [..."abcdefghij"];

const scoring = (name, level) =>
  entry(name, Object.fromEntries(TASKS.map((task, at) => [task, [level + at / 20, level / 2]])));

test("a visitor compares public entries and the baseline, and nothing else", async () => {
  const add = async (json) =>
    (await ok(portal.maintainer.post("/imports", { benchmark: "bench", ...json }))).entries;
  const references = TASKS.map((task) => reference(task, 1, { baseline: 0.1 }));
  const added = await add({
    results: table(scoring("strong", 0.5), scoring("weak", 0.3)),
    create: { references, defaultStat: "mean" },
  });
  const [strong, weak] = ["strong", "weak"].map((name) => added.find((each) => each.name === name).id);
  const [hidden] = await add({ results: table(scoring("hidden", 0.4)), private: true });
  const path = (entries, more = "") => `/benchmarks/bench/compare?entries=${entries}${more}`;

  const compared = await portal.visitor.read(path([strong, weak, "baseline"]));
  expect(compared.pairs.map(({ comparison }) => comparison.verdict)).toEqual(["ahead", "ahead", "ahead"]);
  expect(compared.pairs[0]).toMatchObject({
    comparison: { difference: expect.closeTo(0.15), tasks: 10, rough: false },
    sentence: expect.stringMatching(/^strong is ahead of weak: .*10 shared tasks/),
  });
  expect(compared.notes).toEqual([expect.stringMatching(/no correction/)]);

  const best = await portal.visitor.read(path([weak, strong], "&stat=best@2"));
  expect(best.pairs[0].comparison).toMatchObject({ difference: expect.closeTo(-0.2), verdict: "behind" });

  const missing = refused(404, /nothing called/);
  expect(await portal.visitor.get(path([strong, "nobody"]))).toMatchObject(missing);
  expect(await portal.visitor.get(path([strong, hidden.id]))).toMatchObject(missing);
  expect(await portal.maintainer.get(path([strong, hidden.id]))).toMatchObject(missing);
  expect(await portal.visitor.get(path([strong, strong]))).toMatchObject(refused(400, /2 to 8/));
  expect(await portal.visitor.get(path([strong, weak], "&stat=best@2&interval=runs"))).toMatchObject(
    refused(400, /not offered/),
  );
  expect(await portal.visitor.get("/benchmarks/none/compare?entries=a,b")).toMatchObject(refused(404));
});
