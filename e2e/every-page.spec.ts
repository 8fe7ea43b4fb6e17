import { DESKTOP, expectAccessible, PHONE } from "./support/accessible";
import { agentFiles, chooseAgent, zipOf } from "./support/agents";
import { HOSTILE } from "./support/filled-board";
import { expect, test } from "./support/fixtures";
import { heading, signInAsMaintainer } from "./support/people";

const shows = (text) => (page) => expect(page.getByText(text)).toBeVisible();
const hostile = ({ submissions }) => submissions[HOSTILE.agent];

/** `ready` waits for what arrives after the page itself. `wide` pages have another layout on a desktop. */
const PAGES = {
  home: { path: () => "/" },
  board: { path: () => "/benchmarks/starter", wide: true },
  "published board": { path: () => "/benchmarks/researchgym" },
  "heat map": { path: () => "/benchmarks/starter/views/tasks" },
  "chart of runs": {
    path: () => "/benchmarks/starter/views/runs",
    ready: (page) => expect(page.locator(".recharts-scatter-symbol").first()).toBeAttached(),
  },
  comparison: {
    path: (filled) => `/benchmarks/starter/compare?entries=${hostile(filled).entry.id},baseline`,
  },
  method: { path: () => "/method" },
  snapshot: { path: ({ snapshot }) => `/snapshots/${snapshot.id}` },
  "bad view": { path: () => "/benchmarks/starter?stat=best" },
  task: { path: (filled) => `/benchmarks/starter/tasks/${hostile(filled).tasks[0].task}` },
  entry: { path: (filled) => `/entries/${hostile(filled).entry.id}` },
  "raw values": {
    path: (filled) => `/entries/${hostile(filled).entry.id}/tasks/${hostile(filled).tasks[0].task}`,
  },
  submission: { path: (filled) => `/submissions/${hostile(filled).id}`, ready: shows("End of the log.") },
  "cancelled submission": { path: ({ submissions }) => `/submissions/${submissions.cancelled.id}` },
  run: { path: (filled) => `/runs/${hostile(filled).runs[0].id}`, ready: shows("End of the log.") },
  "run's files": {
    path: (filled) => `/runs/${hostile(filled).runs[0].id}/files?path=task.json`,
    ready: shows('"subtasks"'),
  },
  "run's changes": {
    path: (filled) => `/runs/${hostile(filled).runs[0].id}/changes`,
    async ready(page) {
      await page
        .getByRole("link", { name: /added$/ })
        .first()
        .click();
      await expect(page.getByRole("group", { name: "Content" })).toBeVisible();
    },
  },
  "run's trajectory": { path: (filled) => `/runs/${hostile(filled).runs[0].id}/trajectory` },
  submit: {
    path: () => "/submit",
    async ready(page) {
      await page.getByLabel("Name of a new lab").fill("W".repeat(80));
      await page.getByRole("button", { name: "Create the lab" }).click();
      await chooseAgent(page, zipOf(agentFiles(HOSTILE.agent, "true")));
      await shows("is ready to run")(page);
    },
  },
  account: { path: () => "/account" },
  lab: { path: ({ lab }) => `/labs/${lab.slug}` },
  invitation: { path: ({ invitation }) => new URL(invitation.link).pathname },
  maintainers: { path: () => "/maintainers" },
  runners: { path: () => "/maintainers/runners" },
  queue: { path: () => "/maintainers/queue" },
  deliveries: { path: () => "/maintainers/deliveries" },
  quotas: { path: () => "/maintainers/quotas" },
  storage: { path: () => "/maintainers/storage" },
  "sign-in": { path: () => "/sign-in?error=Verification" },
  "link sent": { path: () => "/sign-in/sent" },
  "link opened": { path: () => `/sign-in/confirm?token=t&email=${"long".repeat(15)}@lab.test` },
  "not found": { path: () => "/nowhere" },
};

for (const [name, { path, ready, wide }] of Object.entries(PAGES)) {
  test(
    `${name}: no serious violation and no sideways scroll, in either theme`,
    { tag: "@long" },
    async ({ page, filled }) => {
      await page.setViewportSize(PHONE);
      await signInAsMaintainer(page, filled);
      await page.goto(filled.url + path(filled));
      await expect(heading(page)).toBeVisible();
      await ready?.(page);
      await expectAccessible(page, wide ? [PHONE, DESKTOP] : [PHONE]);
    },
  );
}
