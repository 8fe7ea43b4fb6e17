import { ok } from "@/lib/services/testing/caller";
import { ANYONE, maintainers, SIGNED_IN_LAB } from "./statuses";

const secret = { json: { value: "not-a-real-key" } };
const price = {
  json: { id: "local/spare", price: { input: 0, output: 0, maxInputTokens: 1, maxOutputTokens: 1 } },
};

export const secretCases = [
  ["setSecret", () => ["/labs/a/secrets/KEY", secret], [401, 404, 200, 200, 200, 403]],
  ["listSecrets", () => ["/labs/a/secrets"], SIGNED_IN_LAB],
  [
    "deleteSecret",
    async ({ callers }) => {
      await ok(callers.owner.send("PUT", "/labs/a/secrets/KEY", secret));
      return ["/labs/a/secrets/KEY"];
    },
    SIGNED_IN_LAB,
  ],
  ["listPrices", () => ["/prices"], ANYONE],
  ["setPrice", () => ["/prices", price], maintainers()],
  ["deletePrice", () => ["/prices?id=local/spare"], maintainers()],
];
