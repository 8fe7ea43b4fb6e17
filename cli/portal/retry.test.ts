import { expect, test, vi } from "vitest";
import { ApiError } from "@/lib/client/api";
import { throughOutages, whileFollowing } from "./retry";

const refusedOnce = (status) =>
  vi.fn().mockRejectedValueOnce(new ApiError(status, "Refused.")).mockResolvedValue("read");

test("a command that waits outlasts the portal's rate, and one that sends does not", async () => {
  expect(await whileFollowing(refusedOnce(429))).toBe("read");
  await expect(whileFollowing(refusedOnce(404))).rejects.toThrow("Refused.");
  await expect(throughOutages(1, refusedOnce(429))).rejects.toThrow("Refused.");
});
