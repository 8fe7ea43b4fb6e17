import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { PUBLISHED } from "@/lib/formats/catalog/testing/published";
import { ROOT } from "./support/portal";

const source = ["app", "cli", "components", "lib", "runner", "scripts"]
  .flatMap((top) => readdirSync(path.join(ROOT, top), { recursive: true }).map((file) => `${top}/${file}`))
  .filter((file) => /\.(tsx?|mjs)$/.test(file) && !/\.test\.ts$|\/testing[/.]/.test(file))
  .map((file) => ({ file, text: readFileSync(path.join(ROOT, file), "utf8") }));

test("a hosted benchmark is named only by the readers of files", () => {
  const names = new RegExp(PUBLISHED.join("|"), "i");
  const naming = source.filter(({ text }) => names.test(text)).map(({ file }) => file);
  expect(naming).toContain("lib/formats/checkouts/researchgym.ts");
  expect(naming.filter((file) => !/^lib\/formats\/(checkouts\/|results\/|rubric\.ts$)/.test(file))).toEqual(
    [],
  );
});

test("no two files export one name, but for a component and the data that it shows", () => {
  const declaration = /^export (?:async )?(const|function|type|interface|class)\*? (\w+)/gm;
  const exported = new Map();
  // Next fixes the names that pages and routes export.
  for (const { file, text } of source.filter(({ file }) => !file.startsWith("app/"))) {
    for (const [, kind, name] of text.matchAll(declaration)) {
      const isComponent = kind === "function" && file.endsWith(".tsx") && /^[A-Z]/.test(name);
      const key = isComponent ? `<${name}>` : name;
      exported.set(key, new Set(exported.get(key)).add(file));
    }
  }
  expect([...exported.get("Board")]).toEqual(["lib/contracts/api/boards.ts"]);
  expect([...exported].filter(([, files]) => files.size > 1)).toEqual([]);
});
