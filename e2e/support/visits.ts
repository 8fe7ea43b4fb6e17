import { readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { agentFiles, chooseAgent, zipOf } from "./agents";
import { HOSTILE } from "./filled-board";
import { button, chooseFiles } from "./people";

const shows = (text) => (page) => expect(page.getByText(text).first()).toBeVisible();
const each = (values, visit) => values.map(visit);
const ONCE = [{}];

const manualPages = () =>
  readdirSync("docs", { recursive: true })
    .filter((file) => file.endsWith(".md") && file !== "README.md")
    .map((file) => file.slice(0, -".md".length));

const VIEWS = {
  starter: ["tasks", "runs", "completion", "best-at-k", "cost", "progress"],
  aarri: ["categories"],
  researchgym: ["cost"],
  paperbench: ["progress", "requirement-types"],
  researcharena: ["dimensions", "audit"],
};

/**
 * The visits to each page, by its place under `app`, given what `fillPortal` made. A visit has a value for each
 * parameter of the path. It is a maintainer's, unless it is made `as` a "member" or a "visitor". `ready` waits for,
 * or brings about, what comes after the page itself.
 */
export const VISITS = {
  "/": () => ONCE,
  "/method": () => ONCE,
  "/benchmarks/[slug]": () => [
    ...each(Object.keys(VIEWS), (slug) => ({ slug })),
    { slug: "starter", query: "stat=best", refused: true },
  ],
  "/benchmarks/[slug]/views/[view]": () =>
    Object.entries(VIEWS).flatMap(([slug, views]) => each(views, (view) => ({ slug, view }))),
  "/benchmarks/[slug]/compare": ({ entry }) => [
    { slug: "starter" },
    { slug: "starter", query: `entries=${entry},baseline` },
  ],
  "/benchmarks/[slug]/changes": () => [{ slug: "starter" }],
  "/benchmarks/[slug]/editions/[number]": () => [{ slug: "starter", number: 1 }],
  "/benchmarks/[slug]/snapshots": () => [{ slug: "starter" }],
  "/benchmarks/[slug]/tasks/[task]": ({ task }) => [
    { slug: "starter", task },
    { slug: "rubric", task: "running-variance" },
  ],
  "/embed/[slug]": () => [{ slug: "starter" }],
  "/snapshots/[id]": ({ snapshot }) => [{ id: snapshot.id }],
  "/entries/[id]": ({ entry, paperEntry }) => [{ id: entry }, { id: paperEntry, as: "visitor" }],
  "/entries/[id]/tasks/[task]": ({ entry, task }) => [{ id: entry, task }],
  "/entries/[id]/tasks/[task]/paper": ({ paperEntry }) => [
    { id: paperEntry, task: "causal-learning", query: "run=1" },
  ],
  "/reviewers": () => ONCE,
  "/not-found": () => [{ status: 404 }],
  "/error": ({ run }) => [
    {
      path: `/runs/${run}/files`,
      query: "path=task.json",
      // A reply that no portal gives, so that the page fails as it draws.
      before: (page) =>
        page.route("**/api/v1/runs/*/files?*", (route) =>
          route.fulfill({ json: { items: [{ name: {}, kind: "link" }], nextOffset: null } }),
        ),
      ready: shows("This page failed to load"),
    },
  ],

  "/sign-in": () => [{ query: "error=Verification", as: "visitor" }],
  "/sign-in/sent": () => [{ as: "visitor" }],
  "/sign-in/confirm": () => [{ query: `token=t&email=${"long".repeat(15)}@lab.test`, as: "visitor" }],
  "/invitations/[token]": ({ invitation }) => [{ token: invitation.link.split("/").at(-1) }],
  "/account": () => [{ as: "member" }],
  "/labs/[slug]": ({ lab }) => [{ slug: lab.slug }],
  "/labs/[slug]/proposals/new": ({ lab }) => [{ slug: lab.slug, as: "member" }],
  "/labs/[slug]/proposals/[id]": ({ lab, proposal }) => [{ slug: lab.slug, id: proposal, as: "member" }],
  "/submit": () => [
    { ready: shows("First, name your lab") },
    {
      as: "member",
      async ready(page) {
        await chooseAgent(page, zipOf(agentFiles(HOSTILE.agent, "true")));
        await shows("is ready to run")(page);
      },
    },
    ...each([1, 2, 3], (kind) => ({
      as: "member",
      ready: (page) =>
        page.getByRole("group", { name: "Where the agent comes from" }).getByRole("radio").nth(kind).check(),
    })),
  ],
  "/import": () => [
    {
      as: "member",
      query: "benchmark=researcharena",
      async ready(page) {
        const buffer = Buffer.from(`entry,task,run,score\n${HOSTILE.agent},causal-learning,1,6\n`);
        await chooseFiles(page, "Choose files", { name: "runs.csv", mimeType: "text/csv", buffer });
        await shows("Confirm and import 1 run")(page);
      },
    },
  ],

  "/submissions/[id]": ({ submissions }) => [
    { id: submissions[HOSTILE.agent].id, ready: shows("End of the log.") },
    { id: submissions.cancelled.id },
  ],
  "/runs/[id]": ({ run, judged }) => [
    { id: run, ready: shows("End of the log.") },
    { id: run, as: "visitor" },
    { id: judged.review, ready: shows("No credit is left.") },
  ],
  "/runs/[id]/files": ({ run }) => [{ id: run, query: "path=task.json", ready: shows('"subtasks"') }],
  "/runs/[id]/changes": ({ run }) => [
    {
      id: run,
      async ready(page) {
        await page
          .getByRole("link", { name: /added$/ })
          .first()
          .click();
        await expect(page.getByRole("group", { name: "Content" })).toBeVisible();
      },
    },
  ],
  "/runs/[id]/trajectory": ({ flagged }) => [
    { id: flagged, query: "account=agent-1", ready: shows("Turn 2") },
  ],
  "/runs/[id]/review": ({ flagged }) => [{ id: flagged, ready: shows("Picked seeds") }],
  "/runs/[id]/log": ({ flagged, cited }) => [{ id: flagged, query: cited, ready: shows(/seed \d accuracy/) }],
  "/runs/[id]/rubric": ({ judged }) => [
    { id: judged.rubric, query: "node=1.1", ready: shows(HOSTILE.agent) },
  ],
  "/runs/[id]/paper": ({ judged }) => [
    {
      id: judged.review,
      ready: (page) => page.getByRole("article", { name: "Reviewer 1" }).locator("summary").first().click(),
    },
  ],

  "/maintainers": () => ONCE,
  "/maintainers/tasks": () => ONCE,
  "/maintainers/tasks/new": () => ONCE,
  "/maintainers/tasks/[id]": ({ draft, proposal }) => [
    ...each(["overview", "details", "metrics"], (tab) => ({ id: draft, query: `tab=${tab}` })),
    {
      id: draft,
      query: "tab=files",
      async ready(page) {
        await page.getByRole("link", { name: "tests/grade.mjs" }).click();
        await expect(page.getByLabel("Text of tests/grade.mjs")).toBeVisible();
      },
    },
    { id: proposal },
  ],
  "/maintainers/tasks/of/[slug]/[task]": ({ task }) => [{ slug: "starter", task }],
  "/maintainers/review": () => [{ ready: shows("picker on") }],
  "/maintainers/review/held-out": () => ONCE,
  "/maintainers/review/inspector": () => ONCE,
  "/maintainers/corrections": () => ONCE,
  "/maintainers/corrections/[id]": ({ correction }) => [{ id: correction, ready: shows("How ranks move") }],
  "/maintainers/rules": () => ONCE,
  "/maintainers/rules/[slug]": () => [
    { slug: "starter", ready: (page) => button(page, "New track").click() },
  ],
  "/maintainers/runners": () => [{}, { ready: (page) => button(page, "Revoke").click() }],
  "/maintainers/queue": () => [{ ready: shows("waiting on") }],
  "/maintainers/deliveries": () => ONCE,
  "/maintainers/quotas": () => ONCE,
  "/maintainers/storage": () => ONCE,
  "/maintainers/audit": () => [{ query: "by=anyone" }],

  "/manual/[[...page]]": () => [
    { path: "/manual" },
    ...each(manualPages(), (page) => ({ page, as: "visitor" })),
  ],
};

export const visitsOf = (scene) =>
  Object.entries(VISITS).flatMap(([folder, visits]) => {
    const made = visits(scene);
    expect(made, folder).not.toEqual([]);
    return made.map(({ as = "maintainer", query, ...visit }) => {
      const path = visit.path ?? folder.replace(/\[+\.*(\w+)\]+/g, (_, name) => visit[name]);
      return { ...visit, as, address: query ? `${path}?${query}` : path };
    });
  });

/** A page that sends the browser elsewhere, is not found or refuses its query would pass unseen. */
export async function open(page, url, { address, status = 200, refused, before, ready }) {
  await page.unrouteAll();
  await before?.(page);
  const reply = await page.goto(url + address);
  expect([reply.status(), page.url()]).toEqual([status, url + address]);
  await expect(page.getByText("There is no such view")).toHaveCount(refused ? 1 : 0);
  await expect(page.getByText("Drawing the chart.")).toHaveCount(0);
  await ready?.(page);
}
