import { readlinkSync } from "node:fs";
import { expect, test, vi } from "vitest";

test.runIf(process.platform === "linux").each([
  ["with no word of one", () => ""],
  ["in the one that they were started from", () => readlinkSync("/proc/self/ns/net")],
])("the tests against peers refuse to start without a network namespace: %s", async (_, outer) => {
  vi.stubEnv("PEERS_OUTER_NETWORK", outer());
  vi.resetModules();
  await expect(import("../peers/python")).rejects.toThrow(/only in a network namespace/);
});
