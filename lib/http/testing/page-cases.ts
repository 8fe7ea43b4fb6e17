import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { ok } from "@/lib/services/testing/caller";
import { taskFiles } from "@/lib/services/testing/fixtures";
import { ANYONE, NOBODY } from "./statuses";

// Pages take no API token, so its holder is a visitor. 307 leads to the sign-in page.
const SIGNED_IN = [307, 200, 200, 307, 200, 200];
const LAB_PAGE = [307, 404, 200, 307, 200, 200];
const PRIVATE_PAGE = [404, 404, 200, 404, 200, 200];
const MAINTAINERS = [307, 404, 404, 307, 404, 200];

/** Makes it at the first request, and gives its id. */
const once = (name, make) => async (scene) => (await (scene[name] ??= ok(make(scene.callers)))).id;
const uploaded = (path) => `${path}/upload?benchmark=bench&task=paged-${path.slice(6)}`;
const draft = once("pagedDraft", ({ maintainer }) =>
  maintainer.send("POST", uploaded("/task-drafts"), { body: tarGz(taskFiles()) }),
);
const proposal = once("pagedProposal", ({ owner }) =>
  owner.send("POST", uploaded("/task-proposals"), { body: tarGz(taskFiles()) }),
);
const correction = once("pagedCorrection", ({ maintainer }) =>
  maintainer.post("/benchmarks/bench/corrections", { rules: { normalization: "gap", floor: -50 } }),
);

/** `id` fills the one parameter that the scene does not fix. */
function page(pattern, expected, id = () => "") {
  const slug = pattern.startsWith("/labs") ? "a" : "bench";
  const fixed = { slug, task: "only", view: "tasks", number: 1, token: "unknown" };
  const request = async (scene) => {
    const values = { ...fixed, id: await id(scene) };
    return [pattern.replace(/\{(\w+)\}/g, (_, name) => values[name])];
  };
  return [`GET ${pattern}`, request, expected];
}

const both = (pattern, idOf, forOpen = ANYONE, forHidden = PRIVATE_PAGE) => [
  page(pattern, forOpen, ({ open }) => idOf(open)),
  page(pattern, forHidden, ({ hidden }) => idOf(hidden)),
];
const entryOf = ({ entry }) => entry.id;
const runOf = ({ runs }) => runs[0].id;
const under = (root, parts, expected) => parts.map((part) => page(root + part, expected));

/** Pages, and the other routes outside the API. */
export const pageCases = [
  ...under("/", ["", "method", "embed/{slug}", "reviewers", "invitations/{token}"], ANYONE),
  ["GET /manual/{...page}", () => ["/manual/graders/rubric"], ANYONE],
  ["GET /manual/{...page}", () => ["/manual/..%2FAGENTS"], NOBODY],
  ...under("/sign-in", ["", "/sent"], ANYONE),
  ["GET /sign-in/confirm", () => ["/sign-in/confirm?token=t&email=a@a.test"], ANYONE],
  page("/reviewers/{token}", Array(6).fill(303)),
  ["GET /api/auth/{...nextauth}", () => ["/api/auth/session"], ANYONE],
  ...under("/", ["account", "submit", "import"], SIGNED_IN),
  ...under(
    "/benchmarks/{slug}",
    ["", "/compare", "/snapshots", "/changes", "/editions/{number}", "/tasks/{task}", "/views/{view}"],
    ANYONE,
  ),
  page("/snapshots/{id}", ANYONE, ({ snapshot }) => snapshot.id),
  ...["", "/tasks/{task}"].flatMap((part) => both(`/entries/{id}${part}`, entryOf)),
  ...both("/entries/{id}/tasks/{task}/paper", entryOf, NOBODY, NOBODY),
  ...both("/submissions/{id}", ({ id }) => id),
  // To an outsider, the last four say only whose they are.
  ...["", "/review", "/files", "/changes", "/trajectory", "/log"].flatMap((part) =>
    both(`/runs/{id}${part}`, runOf),
  ),
  ...["/paper", "/rubric"].flatMap((part) => both(`/runs/{id}${part}`, runOf, NOBODY, NOBODY)),
  ...under("/labs/{slug}", ["", "/proposals/new"], LAB_PAGE),
  // A maintainer is sent to the maintainers' page for it.
  page("/labs/{slug}/proposals/{id}", [307, 404, 200, 307, 200, 307], proposal),
  ...under(
    "/maintainers",
    [
      ...["", "/runners", "/queue", "/deliveries", "/quotas", "/storage", "/audit", "/corrections"],
      ...["/rules", "/rules/{slug}", "/review", "/review/held-out", "/review/inspector"],
      ...["/tasks", "/tasks/new", "/tasks/of/{slug}/{task}"],
    ],
    MAINTAINERS,
  ),
  page("/maintainers/tasks/{id}", MAINTAINERS, draft),
  page("/maintainers/corrections/{id}", MAINTAINERS, correction),
];
