import { listenOnLoopback } from "@/lib/services/testing/http";

const plain = (text) =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, " ")
    .trim();
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const overlap = (work, query) =>
  plain(work.title)
    .split(" ")
    .filter((word) => plain(query).split(" ").includes(word)).length;
const nearest = (works, query) =>
  works.filter((work) => overlap(work, query) >= 2).sort((a, b) => overlap(b, query) - overlap(a, query));

const feed = (works) => `<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">
<title type="html">ArXiv Query</title><opensearch:totalResults>${works.length}</opensearch:totalResults>
${works
  .map(
    ({ arxiv, title, authors }) => `<entry><id>http://arxiv.org/abs/${arxiv}v1</id>
<title>\n  ${escaped(title)}\n</title>${authors.map((name) => `<author><name>${escaped(name)}</name></author>`).join("")}</entry>`,
  )
  .join("")}</feed>`;

const registered = ({ doi, title, authors }) => ({
  DOI: doi,
  title: [title],
  author: authors.map((name) => ({ given: name.split(" ")[0], family: name.split(" ").at(-1) })),
});

function answer(works, { pathname, searchParams: query }) {
  if (pathname === "/arxiv/query") {
    const [id, phrase] = [query.get("id_list"), /^ti:"(.*)"$/.exec(query.get("search_query"))?.[1]];
    const has = ({ arxiv, title }) => arxiv && (id ? arxiv === id : plain(title).includes(phrase));
    return [200, feed(works.filter(has))];
  }
  const withDois = works.filter(({ doi }) => doi);
  if (pathname === "/crossref/works") {
    const items = nearest(withDois, query.get("query.bibliographic")).map(registered);
    return [200, { status: "ok", "message-type": "work-list", message: { items } }];
  }
  if (pathname.startsWith("/crossref/works/")) {
    const work = withDois.find(({ doi }) => doi === decodeURIComponent(pathname.split("/works/")[1]));
    return work
      ? [200, { status: "ok", "message-type": "work", message: registered(work) }]
      : [404, "Resource not found."];
  }
  if (pathname !== "/semantic-scholar/paper/search/match") return [404, "No such page."];
  const [work] = nearest(
    works.filter(({ paperId }) => paperId),
    query.get("query"),
  );
  if (!work) return [404, { error: "Title match not found" }];
  return [
    200,
    { data: [{ paperId: work.paperId, title: work.title, authors: work.authors.map((name) => ({ name })) }] },
  ];
}

/**
 * Plays the three services. A work, `{ title, authors, arxiv?, doi?, paperId? }`, is known to those whose id it has.
 * `intercept(service)` may answer in a service's place, with `[status, body, headers]`.
 */
export async function startServices(works = [], intercept = (service) => void service) {
  const seen = [];
  const { url: base, close } = await listenOnLoopback((request, response) => {
    const url = new URL(request.url, "http://localhost");
    const service = url.pathname.split("/")[1];
    seen.push({ service, url, headers: request.headers });
    const [status, body = "", headers] = intercept(service) ?? answer(works, url);
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  const named = ["arxiv", "crossref", "semantic-scholar"].map((name) => `${name}=${base}/${name}`);
  return { seen, variables: { ASSAY_REFERENCE_SERVICES: named.join(",") }, close };
}
