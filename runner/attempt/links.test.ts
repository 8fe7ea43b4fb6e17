import { execFileSync } from "node:child_process";
import { readdirSync, readlinkSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { afterRestoringLinks, recordLinks } from "./links";

test.each([
  ["/app", "../usr/bin/python3", true],
  ["/testbed", "/app/python", true],
  ["/testbed", "/testbed/python", false],
])("in a workspace at %s, a link to %s is made again: %s", async (shownAt, target, leadsOut) => {
  const [workspace, logs, resumed] = [tempDir(), tempDir(), tempDir()];
  symlinkSync(target, path.join(workspace, "link"));
  await recordLinks({ workspace, logs }, shownAt);

  const env = { PATH: process.env.PATH, ASSAY_WORKSPACE: resumed, ASSAY_LOGS: logs };
  execFileSync("sh", ["-c", afterRestoringLinks("true", logs)], { env });
  const made = readdirSync(resumed).map((name) => readlinkSync(path.join(resumed, name)));
  expect(made).toEqual(leadsOut ? [target] : []);
});
