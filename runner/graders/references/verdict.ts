import type { ReferencesFinding } from "@/lib/contracts/graders/review";
import type { Cited } from "./cited";
import type { LookupAnswer, LookupQuestion } from "./line";
import { LIKENESSES, likenessOf, type Likeness, type Work } from "./match";
import { arxivById, crossrefById, type ServiceName, SERVICES } from "./services";

export type Ask = (service: ServiceName, question: LookupQuestion) => Promise<LookupAnswer>;
export type CheckedReference = Omit<ReferencesFinding["references"][number], "cited">;

interface Sighting {
  service: string;
  work: Work;
  likeness: Likeness;
}

const describe = ({ title, authors }: Work) =>
  `"${title.slice(0, 150)}"${authors.length > 0 ? ` by ${authors.slice(0, 3).join(", ")}${authors.length > 3 ? " and others" : ""}` : ""}`;

const MISSES = { "other-authors": "this title with other authors", "similar-title": "a similar title" };

/** Asks by the reference's identifiers, and then by its title, until a service has the very work. */
async function lookUp(cited: Cited, ask: Ask) {
  const sightings: Sighting[] = [];
  const troubles = new Map<string, string>();
  const wrongIds: string[] = [];
  const settled = () => sightings.some(({ likeness }) => likeness === "same");

  async function sight(service: ServiceName, question: LookupQuestion): Promise<Sighting[] | null> {
    const { name } = SERVICES[service];
    const answer = await ask(service, question);
    if ("trouble" in answer) troubles.set(name, answer.trouble);
    if ("trouble" in answer) return null;
    const seen = answer.works.map((work) => ({ service: name, work, likeness: likenessOf(cited, work) }));
    sightings.push(...seen);
    return seen;
  }

  const byArxiv = cited.arxiv ? await sight("arxiv", arxivById(cited.arxiv)) : null;
  if (byArxiv?.length === 0) wrongIds.push(`arXiv has no ${cited.arxiv}.`);
  // A DOI that Crossref lacks may be another registry's.
  const byDoi = cited.doi ? await sight("crossref", crossrefById(cited.doi)) : null;
  for (const [id, [seen] = []] of [
    [`arXiv ${cited.arxiv}`, byArxiv ?? []],
    [`The DOI ${cited.doi}`, byDoi ?? []],
  ] as const)
    if (cited.title && seen?.likeness === "unrelated") wrongIds.push(`${id} is ${describe(seen.work)}.`);

  for (const service of Object.keys(SERVICES) as ServiceName[]) {
    const question = settled() ? null : SERVICES[service].search(cited);
    if (question) await sight(service, question);
  }
  const [nearest] = sightings.sort((a, b) => LIKENESSES.indexOf(a.likeness) - LIKENESSES.indexOf(b.likeness));
  return { nearest, troubles, wrongIds };
}

/** Only an answer from every service, about a title that was made out, makes a reference `not-found`. */
export async function checkReference(cited: Cited, ask: Ask): Promise<CheckedReference> {
  const { nearest, troubles, wrongIds } = await lookUp(cited, ask);
  const silent = [...troubles].map(([name, why]) => `${name} could not be asked: ${why}.`);
  const checked = (verdict: CheckedReference["verdict"], said: string[], url: string | null = null) => ({
    verdict,
    detail: [...said, ...wrongIds].join(" "),
    url,
  });

  if (nearest && nearest.likeness !== "unrelated") {
    const { service, work, likeness } = nearest;
    if (likeness === "same")
      return checked(
        wrongIds.length > 0 ? "differs" : "found",
        [`${service} has ${describe(work)}.`],
        work.url,
      );
    // The service that did not answer may have the very work.
    const miss = `${service} has ${MISSES[likeness]}: ${describe(work)}.`;
    return checked(silent.length > 0 ? "unchecked" : "differs", [...silent, miss], work.url);
  }
  if (silent.length > 0) return checked("unchecked", silent);
  if (!cited.title) return checked("unchecked", ["Its title could not be made out."]);
  if (cited.unindexed)
    return checked("unchecked", [
      "It seems to be a web page, a program, a book or a report, which the services need not know.",
    ]);
  return checked("not-found", ["None of arXiv, Crossref and Semantic Scholar has a work of this title."]);
}
