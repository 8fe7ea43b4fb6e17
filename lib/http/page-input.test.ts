import { expect, test } from "vitest";
import { Refusal } from "@/lib/contracts/errors";
import { orRefusal } from "./page-input";

const refused = (code) => orRefusal(Promise.reject(new Refusal(code, "Why.")));

test("a busy portal is not shown as a bad address", async () => {
  expect(await refused("invalid")).toEqual({ refusal: "Why." });
  await expect(refused("unavailable")).rejects.toThrow("Why.");
});
