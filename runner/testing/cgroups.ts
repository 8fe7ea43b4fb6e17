import { readdirSync } from "node:fs";
import path from "node:path";
import { sha256 } from "@/lib/formats/signature";
import { cgroupOf } from "../limits/cgroup";
import { cgroupFolders } from "../limits/cgroup-parent";

/** The cgroups that a rig's runner has made under this process's own. */
export function cgroupsOf(rig) {
  const tag = sha256(`${rig.portal.id} ${path.join(rig.dataDir, "runner")}`).slice(0, 12);
  return cgroupFolders(cgroupOf("self")).flatMap((dir) =>
    readdirSync(dir).filter((name) => name.includes(tag)),
  );
}
