import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { portalSettings } from "@/lib/env";
import { unknownSettings } from "@/lib/env/unknown";
import { ownPath } from "@/lib/server/root";

test("the Compose file gives the portal settings that it reads", () => {
  const { services } = parse(readFileSync(ownPath("deploy", "compose.yaml"), "utf8"), { merge: true });
  const filled = Object.entries(services.portal.environment).map(([name, value]) => [
    name,
    value
      .replace(/\$\{\w+:-(.*?)\}/, "$1")
      .replace(/\$\{.*?\}/, name.endsWith("PUBLIC_URL") ? "https://assay.test" : "x".repeat(32)),
  ]);
  const variables = Object.fromEntries(filled);
  expect(unknownSettings(variables)).toEqual([]);
  const { databaseUrl, s3 } = portalSettings(variables);
  expect(Object.keys(services)).toEqual([
    "portal",
    ...[databaseUrl, s3.endpoint].map((url) => new URL(url).hostname),
  ]);
});
