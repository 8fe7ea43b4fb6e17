import { existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { createProgram } from "@/cli/program";
import { headingsOf } from "@/lib/contracts/manual";
import { ROOT } from "../support/portal";
import { DEVELOPERS_PAGE, filesIn, PAGES, read } from "./pages";

const exists = (file) => existsSync(path.join(ROOT, file));
const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

/** Every line of shell and every span of code, whether or not a test runs it. */
const CODE = [...PAGES, DEVELOPERS_PAGE].flatMap(({ file, shell, spans }) =>
  [...shell.flatMap(({ script }) => script.replaceAll("\\\n", " ").split("\n")), ...spans].map((code) => ({
    file,
    code: code.replace(/(^|\s)#.*/, ""),
  })),
);

function expectInCode(pattern, holds) {
  const uses = CODE.flatMap(({ file, code }) => found(code, pattern).map((use) => ({ file, use })));
  expect(uses).not.toEqual([]);
  expect(uses.filter(({ use }) => !holds(use))).toEqual([]);
}

const linksOf = ({ file, prose }) =>
  found(prose.replace(/`[^`]+`/g, ""), /\]\(([^)]+)\)/g)
    .filter((link) => !link.startsWith("https://"))
    .map((link) => (link.startsWith("#") ? file + link : path.join(path.dirname(file), link)));

function leadsSomewhere(link) {
  const [file, anchor] = link.split("#");
  return exists(file) && (!anchor || headingsOf(read(file)).some(({ id }) => id === anchor));
}

test("headings get the anchors that GitHub gives them", () => {
  const markdown =
    "# A run's page\n\n```sh\n# a comment\n```\n\n## `task.toml`, and set-up\n\n## Limits\n\n### Limits\n";
  expect(headingsOf(markdown).map(({ id, line }) => [id, line])).toEqual([
    ["a-runs-page", 1],
    ["tasktoml-and-set-up", 7],
    ["limits", 9],
    ["limits-1", 11],
  ]);
});

test("every link leads to a file and a heading that exist", () => {
  for (const page of [...PAGES, DEVELOPERS_PAGE])
    expect
      .soft(
        linksOf(page).filter((link) => !leadsSomewhere(link)),
        page.file,
      )
      .toEqual([]);
});

test("so does every link from the portal's pages to the manual", () => {
  const links = ["app", "components"]
    .flatMap((folder) => filesIn(folder, /\.tsx$/))
    .flatMap((file) => found(read(file), /(?:<ManualLink\s+page="|"\/manual\/)([^"]+)"/g))
    .map((link) => `docs/${link.replace(/#|$/, ".md$&")}`);
  expect(links).toContain("docs/agents.md");
  expect(links.filter((link) => !leadsSomewhere(link))).toEqual([]);
});

test("the index lists every page", () => {
  const listed = linksOf(PAGES.find(({ file }) => file === "docs/README.md"));
  expect(PAGES.map(({ file }) => file).filter((file) => !listed.includes(file))).toEqual([
    "README.md",
    "docs/README.md",
  ]);
});

test("no command escapes being run without a reason", () => {
  for (const { file, shell, otherBlocks } of PAGES) {
    expect
      .soft(
        otherBlocks.filter(({ script }) => /^(assay|npm|curl) /m.test(script)),
        file,
      )
      .toEqual([]);
    for (const { reason } of shell.filter(({ mark }) => mark === "run by"))
      expect.soft(reason.endsWith(".test.ts") && exists(reason), `${file}: ${reason}`).toBe(true);
  }
});

test("every `assay` command and flag that is shown exists", async () => {
  const program = await createProgram();
  expectInCode(/(?:^|\s)(?:assay|node bin\/assay\.mjs) ([a-z-][^|;&>]*)/g, (use) => {
    const words = use.trim().split(/\s+/);
    let command = program;
    while (command?.commands.length > 0 && /^[a-z]/.test(words[0] ?? "")) {
      const name = words.shift();
      command = command.commands.find((inner) => inner.name() === name);
    }
    const flags = ["--help", ...(command?.options ?? []).map(({ long }) => long)];
    return command && words.every((word) => !/^--\w/.test(word) || flags.includes(word));
  });
});

test("every npm script and measurement that is shown exists", () => {
  const { scripts } = JSON.parse(read("package.json"));
  expectInCode(/npm run ([\w:-]+)/g, (name) => name in scripts);
  expectInCode(/npm run bench -- ([a-z-]+)/g, (name) => read("bench/index.ts").includes(`"./${name}"`));
});

test("every path in the repository that is shown exists", () => {
  // One with a capital or a sign in it stands for many.
  const paths =
    /(?:^|\s)((?:agents|app|bench|bin|catalog|cli|deploy|e2e|examples|lib|runner|scripts|test)\/[a-z\d./-]*)(?=\s|$)/g;
  expectInCode(paths, exists);
});

test("every setting that is shown is one that the code names", () => {
  const source = ["lib", "runner", "cli", "agents", "test/hosted", "deploy"]
    .flatMap((folder) => filesIn(folder, /\.(ts|mjs|sh|yaml)$/))
    .map(read);
  const names = [...new Set(found(source.join("\n"), /(ASSAY_\w+)/g))];
  expectInCode(/(ASSAY_\w+)/g, (shown) => {
    // These are made of another name, or stand for a family.
    const stem = shown.replace(/_FILE$/, "").replace(/^(ASSAY_DATASET_).+/, "$1");
    return names.some((name) => (stem.endsWith("_") ? name.startsWith(stem) : name === stem));
  });
});
