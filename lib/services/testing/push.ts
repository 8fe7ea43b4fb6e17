import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createApi } from "@/lib/client/api";
import { pushCheckout } from "@/lib/client/push";
import { ownPath } from "@/lib/server/root";

/** Does what `assay benchmark push` does, as the portal's maintainer. `options` are `PushOptions`. */
export async function pushFolder(portal, dir, { catalog = ownPath("catalog"), ...options } = {}) {
  const token = portal.maintainer.headers.authorization.replace("Bearer ", "");
  const scratch = mkdtempSync(path.join(tmpdir(), "assay-push-"));
  try {
    return await pushCheckout(
      createApi({ url: portal.url, token }),
      { dir, scratch, catalog },
      options,
      () => {},
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** One of examples/benchmarks, under its folder's name. */
export const pushSample = (portal, name, options = {}) =>
  pushFolder(portal, ownPath("examples", "benchmarks", name), options);
