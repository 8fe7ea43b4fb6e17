import { XMLParser } from "fast-xml-parser";
import { z } from "zod";
import type { Cited } from "./cited";
import type { LookupQuestion } from "./line";
import { type Work, wordsOf } from "./match";

const CANDIDATES = "5";
const MAX_AUTHORS = 200;

/** Crossref's titles may hold markup. */
const workOf = (title: string, authors: string[], url: string): Work => ({
  title: title
    .slice(0, 1000)
    .replace(/<\/?[\w:]+[^<>]*>/g, "")
    .replace(/\s+/g, " ")
    .trim(),
  authors: authors.slice(0, MAX_AUTHORS).map((name) => name.slice(0, 100)),
  url: url.length <= 500 ? url : null,
});

const inPath = (id: string) => id.split("/").map(encodeURIComponent).join("/");

const atom = new XMLParser({
  removeNSPrefix: true,
  parseTagValue: false,
  isArray: (name) => name === "entry" || name === "author",
});
const text = z.string().optional();
const feedSchema = z.object({
  feed: z.object({
    totalResults: z.string(),
    entry: z
      .array(z.object({ id: text, title: text, author: z.array(z.object({ name: z.string() })).default([]) }))
      .default([]),
  }),
});

function readFeed(_status: number, body: string): Work[] {
  return feedSchema.parse(atom.parse(body)).feed.entry.flatMap(({ id = "", title, author }) => {
    // An error comes as a feed too.
    if (id.includes("/api/errors")) throw new Error("arXiv refused the question.");
    const url = `https://arxiv.org/abs/${inPath(id.split("/abs/")[1] ?? "")}`;
    return title
      ? workOf(
          title,
          author.map(({ name }) => name),
          url,
        )
      : [];
  });
}

export const arxivById = (id: string): LookupQuestion => ({
  path: "/query",
  query: { id_list: id },
  read: readFeed,
});

const crossrefWork = z
  .object({
    DOI: z.string(),
    title: z.array(z.string()).default([]),
    subtitle: z.array(z.string()).default([]),
    author: z.array(z.object({ given: text, family: text, name: text })).default([]),
  })
  .transform(({ DOI, title, subtitle, author }) =>
    workOf(
      [title[0], subtitle[0]].filter(Boolean).join(": "),
      author.map(({ given, family, name }) => name ?? [given, family].filter(Boolean).join(" ")),
      `https://doi.org/${inPath(DOI)}`,
    ),
  );

const crossrefMessage = <Message>(schema: z.ZodType<Message>, body: string) =>
  z.object({ message: schema }).parse(JSON.parse(body)).message;

export const crossrefById = (doi: string): LookupQuestion => ({
  path: `/works/${encodeURIComponent(doi)}`,
  query: {},
  read: (status, body) => (status === 404 ? [] : [crossrefMessage(crossrefWork, body)]),
});

const matchSchema = z.object({
  data: z.array(
    z.object({
      paperId: z.string(),
      title: z.string(),
      authors: z.array(z.object({ name: z.string() })).default([]),
    }),
  ),
});

function readMatch(status: number, body: string): Work[] {
  const reply: unknown = JSON.parse(body);
  // A wrong base address gives a 404 too.
  if (status === 404 && /not found/i.test(z.object({ error: z.string() }).parse(reply).error)) return [];
  return matchSchema.parse(reply).data.map(({ paperId, title, authors }) =>
    workOf(
      title,
      authors.map(({ name }) => name),
      `https://www.semanticscholar.org/paper/${inPath(paperId)}`,
    ),
  );
}

const searchable = (title: string | null) =>
  wordsOf(title ?? "")
    .slice(0, 40)
    .join(" ");

/** In the order that they are searched: the one that knows most first, and the slowest last. */
export const SERVICES = {
  "semantic-scholar": {
    name: "Semantic Scholar",
    gapMs: 1100,
    search: ({ title }: Cited): LookupQuestion | null =>
      title
        ? {
            path: "/paper/search/match",
            query: { query: searchable(title), fields: "title,authors" },
            read: readMatch,
          }
        : null,
  },
  crossref: {
    name: "Crossref",
    gapMs: 1000,
    search: ({ text }: Cited): LookupQuestion => ({
      path: "/works",
      query: {
        "query.bibliographic": text.slice(-500),
        rows: CANDIDATES,
        select: "DOI,title,subtitle,author",
      },
      read: (_status, body) => crossrefMessage(z.object({ items: z.array(crossrefWork) }), body).items,
    }),
  },
  arxiv: {
    name: "arXiv",
    gapMs: 3000,
    search: ({ title }: Cited): LookupQuestion | null =>
      title
        ? {
            path: "/query",
            query: { search_query: `ti:"${searchable(title)}"`, max_results: CANDIDATES },
            read: readFeed,
          }
        : null,
  },
};

export type ServiceName = keyof typeof SERVICES;
