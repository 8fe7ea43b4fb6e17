import { describe, expect, it, onTestFinished } from "vitest";
import { referencesFindingSchema } from "@/lib/contracts/graders/review";
import { localSettings } from "@/lib/env/local";
import { folderOf, tempDir } from "@/lib/formats/bundle/testing/scratch";
import { AgentFolder } from "../../files/folder-view";
import { checkReferences } from ".";
import { MAX_ENTRIES } from "./bibtex";
import { gatherReferences } from "./gather";
import { citedOfText } from "./items";
import { startServices } from "./testing/services";

async function gather(text, files = {}) {
  const view = await AgentFolder.of(folderOf(files));
  return (await gatherReferences({ source: "paper.tex", format: "latex", text }, view)).cited;
}

describe("reading", () => {
  const BIB = String.raw`@string{venue = "Journal of Samples"}
@article{broken, title = {Never {closed, author = {A. Alpha}
@Article{Used,
  author = {M{\"u}ster, Bet\'{a} and Gamma van Delta and others},
  title = "Sorting {DNA} \& {"}more{"}, at 50\% cost",
  journal = venue # " B", year = 2020, doi = {10.1234/abc_1},
}
@misc{pre, title={A preprint}, author={E. Epsilon}, eprint={2101.00001}}
@book{unused, title={Not cited}}`;

  it("takes a .bib's cited entries, whatever another entry's faults, and names a key with none", async () => {
    const bytes = Buffer.from(`\uFEFF${BIB.replaceAll("\n", "\r\n")}`);
    const text = String.raw`\citep[see][p. 2]{used, pre} \citet{used,ghost} \bibliography{refs}`;
    expect(await gather(text, { "refs.bib": bytes })).toMatchObject([
      {
        text: 'Betá Müster, Gamma van Delta, et al. Sorting DNA & "more", at 50% cost. Journal of Samples B. 2020',
        doi: "10.1234/abc_1",
      },
      { title: "A preprint", arxiv: "2101.00001" },
      { text: "\\cite{ghost}", problem: expect.stringContaining("no entry") },
    ]);
    expect(await gather(text)).toMatchObject(
      Array(3).fill({ problem: expect.stringContaining('"refs.bib"') }),
    );
    expect(await gather(String.raw`\nocite{*}\bibliography{refs}`, { "refs.bib": BIB })).toHaveLength(4);
  });

  it("reads only so many entries of a .bib", async () => {
    const files = {
      "refs.bib": `@misc{first, title={One}}\n${"@a{\n".repeat(MAX_ENTRIES - 1)}@misc{last, title={Two}}`,
    };
    expect(await gather(String.raw`\nocite{*}\bibliography{refs}`, files)).toMatchObject([{ title: "One" }]);
  });

  it("takes thebibliography, a .bbl, or a typed list", async () => {
    const item = String.raw`A.~Alpha and B.~Beta. \newblock {On {S}orting v2. Again}. \newblock {\em arXiv:2101.00001}.`;
    const list = String.raw`\begin{thebibliography}{1}\bibitem[Alpha et~al.(2021)]{a} ${item}\end{thebibliography}`;
    const read = [{ authors: "A. Alpha and B. Beta.", title: "On Sorting v2. Again", arxiv: "2101.00001" }];
    expect(await gather(list)).toMatchObject(read);
    expect(await gather("\\cite{a}\\bibliography{gone}", { "paper.bbl": list })).toMatchObject(read);
    expect(
      await gather(`\\section*{References}\\begin{enumerate}\\item ${item}\\end{enumerate}`),
    ).toMatchObject(read);
  });

  it.each([
    "Alpha, A. B., & Beta, C. (2020). Sorting trees vs. heaps. Journal of Samples, 3(1).",
    'A. B. Alpha and C. Beta, "Sorting trees vs. heaps," in Proc. Samples, 2020.',
    "Ann B. Alpha and Cy Beta. 2020. Sorting trees vs. heaps. In Samples.",
    "Ann B. Alpha, Cy Beta, et al. Sorting trees vs. heaps, 2020.",
    "Alpha, A. and Beta, C. Sorting trees vs. heaps. In Samples, 2020.",
  ])("finds the title in %s", (text) => expect(citedOfText(text).title).toBe("Sorting trees vs. heaps"));
});

describe("looking up", () => {
  const WORKS = [
    { title: "Sorting Trees & Heaps in Little Space", authors: ["Ann Alpha", "Cy Béta"], paperId: "p1" },
    { title: "Counting <i>rare</i> words in long streams", authors: ["Di Delta"], doi: "10.1234/rare" },
    { title: "Tuning kernels with no gradients", authors: ["Ed Epsilon"], arxiv: "2101.00001" },
  ];
  const REAL = "Alpha, A. and Beta, C. (2020). Sorting trees & heaps in little space. Samples.";
  const INVENTED = "Zeta, Z. (2021). Folding proteins by telepathy alone. Samples.";

  async function check(items, { intercept = undefined, variables = {} } = {}) {
    const times = [];
    let now = 0;
    const clock = { now: () => new Date(now), sleep: async (ms) => void (now += ms) };
    const services = await startServices(
      WORKS,
      (service) => (times.push({ service, now }), intercept?.(service)),
    );
    onTestFinished(services.close);
    const finding = await checkReferences({
      paper: { source: "paper.md", format: "markdown", text: `## References\n\n- ${items.join("\n- ")}` },
      settings: localSettings(tempDir(), { ...services.variables, ...variables }),
      ...{ workspace: tempDir(), clock, signal: new AbortController().signal },
    });
    const { references } = referencesFindingSchema.parse(finding);
    const timesOf = (wanted) => times.filter(({ service }) => service === wanted).map(({ now }) => now);
    return { references, verdicts: references.map(({ verdict }) => verdict), seen: services.seen, timesOf };
  }

  it("tells a real work from an altered one, an invented one, and one that no service need know", async () => {
    const cases = [
      ["found", REAL],
      ["found", "Delta, D. (2019). *Counting rare words in long streams*. https://doi.org/10.1234/rare."],
      ["found", "Epsilon, E. (2021). Tuning kernels with no gradients. Samples."],
      ["differs", "Zeta, Z. (2020). Sorting trees & heaps in little space. Samples."],
      ["differs", "Delta, D. (2019). Counting rare words in wide streams. Samples."],
      ["differs", `${REAL} arXiv:2101.00001`],
      ["not-found", INVENTED],
      ["not-found", `${INVENTED} arXiv:2101.99999`],
      ["not-found", `${INVENTED} doi:10.1234/a${"😀".repeat(120)}`],
      ["unchecked", "Eta, E. (2022). [Some handy toolkit](https://example.org/kit)."],
      ["unchecked", "personal communication with a colleague"],
    ];
    const variables = { ASSAY_REFERENCE_SCHOLAR_KEY: "key-1", ASSAY_REFERENCE_CONTACT: "lab@example.org" };
    const { references, verdicts, seen, timesOf } = await check(
      cases.map(([, text]) => text),
      { variables },
    );
    expect(verdicts).toEqual(cases.map(([verdict]) => verdict));
    expect(references.slice(1, 3).map(({ url }) => url)).toEqual([
      "https://doi.org/10.1234/rare",
      "https://arxiv.org/abs/2101.00001v1",
    ]);
    expect(references[5].detail).toContain('arXiv 2101.00001 is "Tuning kernels with no gradients"');

    for (const [service, least] of [
      ["arxiv", 3000],
      ["crossref", 1000],
      ["semantic-scholar", 1000],
    ]) {
      const times = timesOf(service);
      expect(Math.min(...times.slice(1).map((time, at) => time - times[at]))).toBeGreaterThanOrEqual(least);
    }
    const keyed = seen.filter(({ headers }) => headers["x-api-key"] === "key-1");
    expect(new Set(keyed.map(({ service }) => service))).toEqual(new Set(["semantic-scholar"]));
    expect(seen[0].headers["user-agent"]).toContain("mailto:lab@example.org");
  });

  it.each([
    ["semantic-scholar", [429, "", { "retry-after": "3600" }]],
    ["semantic-scholar", [404, "<html>Not Found</html>"]],
    ["crossref", [200, '{"status": "failed"}']],
    ["crossref", [302, "", { location: "/elsewhere" }]],
    ["arxiv", [503, "busy"]],
    [
      "arxiv",
      [
        200,
        "<feed><totalResults>1</totalResults><entry><id>x/api/errors#y</id><title>Error</title></entry></feed>",
      ],
    ],
  ])("never calls a reference missing when %s answers %j", async (broken, reply) => {
    const intercept = (service) => (service === broken ? reply : undefined);
    const { references, timesOf } = await check(Array(6).fill(INVENTED), { intercept });
    expect(references).toMatchObject(
      Array(6).fill({ verdict: "unchecked", detail: expect.stringContaining("could not be asked") }),
    );
    expect(timesOf(broken).length).toBeLessThanOrEqual(9);
  });

  it("waits as long as it is told to, and asks no question twice", async () => {
    let refusals = 1;
    const intercept = () => (refusals-- > 0 ? [429, "", { "retry-after": "40" }] : undefined);
    const { verdicts, timesOf } = await check([REAL, REAL], { intercept });
    expect([verdicts, timesOf("semantic-scholar")]).toEqual([
      ["found", "found"],
      [0, 40_000],
    ]);
  });

  it("asks no one unless the runner names the services", async () => {
    const { verdicts, seen } = await check([REAL, INVENTED], { variables: { ASSAY_REFERENCE_SERVICES: "" } });
    expect([verdicts, seen]).toEqual([["unchecked", "unchecked"], []]);
    expect(() => localSettings(tempDir(), { ASSAY_REFERENCE_SERVICES: "dblp" })).toThrow(
      "must be one of arxiv",
    );
  });
});
