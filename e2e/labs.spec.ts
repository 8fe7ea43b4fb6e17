import { expect, test } from "./support/fixtures";
import {
  alert,
  button,
  confirm,
  heading,
  link,
  signInAsMaintainer,
  signInByConsole,
  startLab,
} from "./support/people";

const shown = (page, label) => page.getByRole("figure", { name: label }).locator("code").innerText();
const item = (page, section, text) =>
  page.getByRole("region", { name: section }).getByRole("listitem").filter({ hasText: text });

async function invite(page, email) {
  await page.getByLabel("E-mail address").fill(email);
  await button(page, "Invite").click();
  await expect(page.getByText(`Pass this link to ${email}`)).toBeVisible();
  return shown(page, "Invitation link");
}

test("an invitation admits one member, whom an owner can promote and remove", async ({
  page,
  other,
  portal,
}) => {
  await startLab(page, portal, "growing");
  await page.goto(`${portal.url}/labs/growing`);
  await confirm(page, "Leave", "Leave the lab");
  await expect(alert(page)).toContainText("A lab needs an owner.");
  await button(page, "Go back").click();

  const withdrawn = await invite(page, "mistake@growing.test");
  await button(page, "Withdraw").click();
  await expect(button(page, "Withdraw")).toHaveCount(0);
  await other.goto(withdrawn);
  await expect(heading(other)).toHaveText("This invitation is closed");

  const invitation = await invite(page, "member@growing.test");
  await other.goto(invitation);
  await link(other, "Sign in to join").click();
  await signInByConsole(other, portal, "member@growing.test");
  await button(other, "Join the lab").click();
  await expect(heading(other)).toHaveText("growing");
  await expect(button(other, "Invite")).toHaveCount(0);
  await other.goto(invitation);
  await expect(heading(other)).toHaveText("This invitation is closed");

  await page.reload();
  const member = item(page, "Members", "member@growing.test");
  await confirm(member, "Make owner", "Change the role");
  await expect(button(member, "Make member")).toBeVisible();
  await confirm(member, "Remove", "Remove the member");
  await expect(member).toHaveCount(0);
  expect((await other.goto(`${portal.url}/labs/growing`)).status()).toBe(404);
});

test("a token is shown once, and works until it is revoked", async ({ page, context, request, portal }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await startLab(page, portal, "tokens");
  await page.goto(`${portal.url}/labs/tokens`);
  await page.getByLabel("Name of a new token").fill("nightly");
  await button(page, "Create a token").click();
  await button(page.getByRole("figure", { name: "Token", exact: true }), "Copy").click();
  await expect(button(page, "Copied")).toBeVisible();
  await expect(page.getByText(`assay login ${portal.url}`)).toBeVisible();
  const token = await page.evaluate(() => navigator.clipboard.readText());
  const call = () =>
    request.get(`${portal.url}/api/v1/labs/tokens`, { headers: { authorization: `Bearer ${token}` } });
  expect((await call()).status()).toBe(200);

  expect(await (await page.reload()).text()).not.toContain(token);
  const row = item(page, "API tokens", "nightly");
  await confirm(row, "Revoke", "Revoke the token");
  await expect(row).toHaveCount(0);
  expect((await call()).status()).toBe(401);
});

test("a new name reaches the header", async ({ page, portal }) => {
  await page.goto(`${portal.url}/account`);
  await signInByConsole(page, portal, "renamed@lab.test");
  await page.getByLabel("Your name").fill("Lab engineer");
  await button(page, "Save").click();
  await expect(page.getByRole("banner")).toContainText("Lab engineer");
  await expect(page.getByLabel("Your name")).toHaveValue("Lab engineer");
});

test("only maintainers see their page, where they add and remove each other", async ({
  page,
  other,
  portal,
}) => {
  const address = `${portal.url}/maintainers`;
  await other.goto(address);
  await signInByConsole(other, portal, "second@maintainers.test");
  await expect(heading(other)).toHaveText("Nothing is here");

  await signInAsMaintainer(page, portal);
  await page.goto(portal.url);
  await link(page, "Maintainers").click();
  await link(page, "Runners").click();
  await expect(page.getByRole("article", { name: /^local-/ })).toContainText("online");
  await link(page, "Overview").click();
  await page.getByLabel("E-mail address of a new maintainer").fill("second@maintainers.test");
  await button(page, "Add").click();
  const added = item(page, "Who maintains this portal", "second@maintainers.test");
  await expect(added).toBeVisible();
  expect((await other.goto(address)).status()).toBe(200);

  await confirm(added, "Remove", "Remove the maintainer");
  await expect(added).toHaveCount(0);
  expect((await other.goto(address)).status()).toBe(404);
});

test("a secret is stored, never shown again, and deleted", async ({ page, portal }) => {
  const key = "sk-test-Qm7xLp9Zr2Tv8";
  await startLab(page, portal, "keys");
  await page.goto(`${portal.url}/labs/keys`);
  await page.getByLabel("Secret’s name").fill("OPENAI_API_KEY");
  await page.getByLabel("Value").fill("short");
  await button(page, "Store the secret").click();
  await expect(alert(page)).toContainText("fewer than 8 characters");

  await page.getByLabel("Value").fill(`${key}\n`);
  await button(page, "Store the secret").click();
  const row = item(page, "Secrets", "OPENAI_API_KEY");
  await expect(row).toContainText("never used");
  await expect(page.getByLabel("Value")).toHaveValue("");
  expect(await (await page.reload()).text()).not.toContain(key);

  await confirm(row, "Delete", "Delete the secret");
  await expect(row).toHaveCount(0);
});
