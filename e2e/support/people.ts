import { expect } from "@playwright/test";

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });
export const heading = (page) => page.getByRole("heading", { level: 1 });

/** Next keeps an alert of its own outside the content, for announcing routes. */
export const alert = (page) => page.getByRole("main").getByRole("alert");

export async function askForLink(page, email) {
  await page.getByLabel("E-mail address").fill(email);
  await button(page, "Send me a link").click();
}

/** From the sign-in page, by the link that the portal prints. An address signs in this way once on a portal. */
export async function signInByConsole(page, portal, email) {
  await askForLink(page, email);
  await expect(heading(page)).toHaveText("Look at the server’s console");
  const [, address] = await portal.waitForOutput(
    new RegExp(`Mail for ${email} [^]*?(http\\S+/callback/email\\S+)\n`),
  );
  await page.goto(address);
}

export async function createLab(page, name) {
  await page.getByLabel("Name of a new lab").fill(name);
  await button(page, "Create the lab").click();
}

/** Leaves the page on the submission form. */
export async function startLab(page, portal, slug, benchmark = undefined) {
  await page.goto(`${portal.url}/submit${benchmark ? `?benchmark=${benchmark}` : ""}`);
  await signInByConsole(page, portal, `owner@${slug}.test`);
  await createLab(page, slug);
  await expect(page.getByLabel("Lab", { exact: true })).toHaveValue(slug);
}

export async function confirm(scope, label, answer) {
  await button(scope, label).click();
  await button(scope.getByRole("dialog"), answer).click();
}

export async function chooseFiles(page, label, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, label).click()]);
  await chooser.setFiles(files);
}

/** For whoever is signed in, with no form. */
export async function addLab(page, { url }, name) {
  const reply = await page.request.post(`${url}/api/v1/labs`, { data: { name }, headers: { origin: url } });
  expect(reply.status(), await reply.text()).toBe(201);
}

export const whoIs = async (page, portal) =>
  (await (await page.request.get(`${portal.url}/api/v1/me`)).json()).user;

const sessions = new Map();

/** As the first maintainer, whose link works only once. */
export async function signInAsMaintainer(page, { signInLink }) {
  if (sessions.has(signInLink)) return page.context().addCookies(sessions.get(signInLink));
  await page.goto(signInLink);
  sessions.set(signInLink, await page.context().cookies());
}
