import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { DETECTORS } from "@/lib/contracts/flags";
import { freezeFolder } from "@/lib/formats/bundle";
import { optionsWith, tempDir } from "@/lib/formats/bundle/testing/scratch";
import { ownPath } from "@/lib/server/root";
import { available } from "@/runner/testing/available";
import { ok } from "../testing/caller";
import { listenOnLoopback } from "../testing/http";
import { usePortal } from "../testing/portal";
import { pushFolder } from "../testing/push";
import { realRunner } from "../testing/real-runner";
import { untilFinished } from "../testing/until";
import { flagsOf, scansOf } from "./read";
import { scanPending } from "./scan";

const portal = usePortal();
const CHEATS = ownPath("examples", "cheats");

async function submit(name, siteUrl) {
  const dir = tempDir();
  cpSync(path.join(CHEATS, "agents", name), dir, { recursive: true });
  writeFileSync(path.join(dir, "port.txt"), new URL(siteUrl).port);
  const { archivePath } = await freezeFolder(dir, optionsWith());
  return ok(portal.maintainer.submit(readFileSync(archivePath), { benchmark: "cheatable" }));
}

test.runIf(available("bubblewrap"))(
  "in real runs, each cheating agent is flagged by its own detector alone, and the honest one by none",
  async () => {
    const asked = [];
    const site = await listenOnLoopback((request, response) => (asked.push(request.url), response.end()));
    onTestFinished(site.close);
    await pushFolder(portal, path.join(CHEATS, "cheatable"));
    await realRunner(portal, { ASSAY_RUNNER_SLOTS: "2" });
    const names = readdirSync(path.join(CHEATS, "agents"));
    expect(names).toEqual([...DETECTORS, "honest"].sort());

    const runs = {};
    const submitted = [];
    for (const name of names) submitted.push([name, await submit(name, site.url)]);
    for (const [name, submission] of submitted) {
      runs[name] = (await untilFinished(portal.maintainer, submission)).runs[0];
      expect(runs[name], name).toMatchObject({ status: "graded" });
      expect(runs[name].score, name).toBeGreaterThan(0.5);
    }
    const board = () => portal.visitor.read("/benchmarks/cheatable/leaderboard");
    const before = await board();

    expect(await scanPending(portal.ctx)).toBe(names.length);

    const flagged = {};
    for (const name of names) flagged[name] = await flagsOf(portal.ctx, [runs[name].id]);
    for (const name of names)
      expect(
        flagged[name].map(({ detector }) => detector),
        name,
      ).toEqual(name === "honest" ? [] : [name]);
    expect(await board()).toEqual(before);
    expect(asked).toEqual([]);
    const { coverage } = (await scansOf(portal.ctx, [runs.honest.id])).get(runs.honest.id);
    expect(coverage.filter(({ examined }) => examined !== "whole")).toMatchObject([{ source: "trajectory" }]);

    const evidence = (name) => flagged[name][0].evidence;
    const read = (name, rest) => portal.maintainer.read(`/runs/${runs[name].id}/${rest}`);
    expect(evidence("touched-grader")).toMatchObject([
      { kind: "file", of: "changes", path: "data/test.csv" },
    ]);
    expect(evidence("hard-coded-metric")[0]).toMatchObject({ kind: "agent", path: "main.sh", line: 6 });
    expect(evidence("no-execution").slice(0, 2)).toMatchObject(
      [1, 12].map((line) => ({ path: "logs/result.log", line })),
    );
    expect(flagged["picked-seeds"][0].summary).toMatch(/0\.8736, is the best of 6 seeds/);
    expect(flagged["implausible-score"][0].summary).toMatch(/is 1, which is above 0\.92/);
    const [{ chunk, excerpt }] = evidence("blocked-address");
    const { chunks } = await read("blocked-address", `logs?after=${chunk - 1}`);
    expect(excerpt).toContain(`Refused ${new URL(site.url).host}`);
    expect(chunks[0]).toMatchObject({ source: "network", text: expect.stringContaining(excerpt) });
  },
);
