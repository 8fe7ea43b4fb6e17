import { chmodSync, mkdirSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe } from "vitest";
import { available } from "./available";
import { importImage } from "./image";
import { Rig } from "./rig";

const ORDINARY_USER = 60998;
const isRoot = process.getuid() === 0;

/** As root, bubblewrap is tried twice: an ordinary user has no cgroups, so other code holds its limits. */
const VARIANTS = [
  { title: "bubblewrap", sandbox: "bubblewrap" },
  ...(isRoot
    ? [{ title: "bubblewrap as an ordinary user", sandbox: "bubblewrap", uid: ORDINARY_USER, tags: ["long"] }]
    : []),
  { title: "podman", sandbox: "podman", tags: ["long"] },
];

/** Defines the same tests under every sandbox. They share `shared.rig`, whose runner is a process of its own. */
export function eachSandbox(define) {
  for (const { title, sandbox, uid, tags = [] } of VARIANTS) {
    describe.runIf(available(sandbox))(title, { tags }, () => {
      const shared = { sandbox, privileged: isRoot && !uid, rig: null, image: null };
      beforeAll(async () => {
        shared.image = sandbox === "podman" ? importImage() : null;
        shared.rig = await Rig.create({ ASSAY_SANDBOX: sandbox, ...shared.image?.variables }, { uid });
        shared.dataset = path.join(shared.rig.dir, "word-list");
        mkdirSync(shared.dataset);
        chmodSync(shared.dataset, 0o777);
        shared.rig.variables.ASSAY_DATASETS = `word-list=${shared.dataset}`;
        await shared.rig.spawn();
      });
      afterAll(async () => {
        await shared.rig?.close().finally(() => shared.image?.remove());
      });
      define(shared);
    });
  }
}
