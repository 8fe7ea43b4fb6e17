import { CLIENT } from "./support/code-flow";
import { expect, startEmptyPortal, test } from "./support/fixtures";
import { startMailServer } from "./support/mail-server";
import { alert, askForLink, button, heading, link, whoIs } from "./support/people";
import { startGitHub, startOidc } from "./support/providers";

const providers = {};
let mail, portal;

test.beforeAll(async () => {
  [mail, providers.GitHub, providers.Campus] = await Promise.all([
    startMailServer(),
    startGitHub(),
    startOidc(),
  ]);
  portal = await startEmptyPortal({
    ASSAY_LOCAL_RUNNER: "false",
    ASSAY_SMTP_URL: mail.url,
    ASSAY_MAIL_FROM: "portal@assay.test",
    ASSAY_GITHUB_URL: providers.GitHub.url,
    ASSAY_GITHUB_ID: CLIENT.id,
    ASSAY_GITHUB_SECRET: CLIENT.secret,
    ASSAY_OIDC_ISSUER: providers.Campus.url,
    ASSAY_OIDC_ID: CLIENT.id,
    ASSAY_OIDC_SECRET: CLIENT.secret,
    ASSAY_OIDC_NAME: "Campus",
  });
});

test.afterAll(() => Promise.all([portal, mail, ...Object.values(providers)].map((server) => server?.stop())));

async function mailedLink(page, email, query = "") {
  await page.goto(`${portal.url}/sign-in${query}`);
  await askForLink(page, email);
  await expect(heading(page)).toHaveText("Check your mail");
  return mail.linkFor(email);
}

async function useLink(page, address) {
  await page.goto(address);
  await button(page.getByRole("main"), "Sign in").click();
}

async function signInByMail(page, email) {
  await useLink(page, await mailedLink(page, email));
  await expect(heading(page)).toHaveText("Your account");
  return whoIs(page, portal);
}

async function continueWith(page, name, person) {
  providers[name].person = person;
  await page.context().clearCookies();
  await page.goto(`${portal.url}/sign-in`);
  await button(page, `Continue with ${name}`).click();
}

async function signInWith(page, name, person) {
  await continueWith(page, name, person);
  await expect(heading(page)).toHaveText("Your account");
  return whoIs(page, portal);
}

test("a mailed link outlasts a mail scanner's visit, and then works once", async ({ page, other }) => {
  const address = await mailedLink(page, "once@lab.test");
  await other.goto(address);
  expect(await whoIs(other, portal)).toBeNull();

  await useLink(page, address);
  await expect(page.getByText("Signed in as once@lab.test.")).toBeVisible();

  await useLink(other, address);
  await expect(alert(other)).toContainText("That link has been used or has expired.");
  expect(await whoIs(other, portal)).toBeNull();
});

test("signing out ends the session, even for a copy of its cookie", async ({ page, other }) => {
  await signInByMail(page, "leaver@lab.test");
  await other.context().addCookies(await page.context().cookies());
  expect(await whoIs(other, portal)).toMatchObject({ email: "leaver@lab.test" });

  await button(page, "Sign out").click();
  await expect(link(page, "Sign in")).toBeVisible();
  expect(await whoIs(other, portal)).toBeNull();
});

test("a forged Host header or callbackUrl cannot send a link elsewhere", async ({ request }) => {
  const { csrfToken } = await (await request.get(`${portal.url}/api/auth/csrf`)).json();
  await request.post(`${portal.url}/api/auth/signin/email`, {
    headers: { host: "elsewhere.test", "x-forwarded-host": "elsewhere.test" },
    form: { csrfToken, email: "target@lab.test", callbackUrl: "https://elsewhere.test/" },
    maxRedirects: 0,
  });
  const address = new URL(await mail.linkFor("target@lab.test"));
  expect(address.origin).toBe(portal.url);
  expect(address.href).not.toContain("elsewhere");

  address.searchParams.set("callbackUrl", "https://elsewhere.test/");
  const used = await request.get(`${portal.url}/api/auth/callback/email${address.search}`, {
    maxRedirects: 0,
  });
  expect(new URL(used.headers().location).origin).toBe(portal.url);
});

test("a form on another site can neither ask for a link nor sign someone out", async ({ page }) => {
  await signInByMail(page, "stays@lab.test");
  for (const path of ["signin/email", "signout"]) {
    const reply = await page.request.post(`${portal.url}/api/auth/${path}`, {
      headers: { origin: "https://elsewhere.test" },
      form: { email: "stays@lab.test" },
      maxRedirects: 0,
    });
    expect(reply.headers().location).toContain("error=MissingCSRF");
  }
  expect(await whoIs(page, portal)).not.toBeNull();
});

test("signing in and out needs no script", async ({ browser }) => {
  const page = await browser.newPage({ javaScriptEnabled: false });
  expect(await signInByMail(page, "plain@lab.test")).toMatchObject({ email: "plain@lab.test" });
  await button(page, "Sign out").click();
  await expect(page).toHaveURL(`${portal.url}/`);
  expect(await whoIs(page, portal)).toBeNull();
  await page.close();
});

test("the way back outlasts a bad address, a second link, a spoilt one and denied consent", async ({
  page,
}) => {
  const wanted = `${portal.url}/submit?benchmark=starter`;
  await page.goto(wanted);
  await askForLink(page, "owner@lab");
  await expect(alert(page)).toContainText("That is not an e-mail address");

  await askForLink(page, "mistyped@lab.test");
  await link(page, "Ask for another link").click();
  await askForLink(page, "unlucky@lab.test");
  await expect(heading(page)).toHaveText("Check your mail");
  await page.context().clearCookies();
  await useLink(page, (await mail.linkFor("unlucky@lab.test")).replace("token=", "token=0"));
  await expect(alert(page)).toContainText("That link has been used or has expired.");

  providers.GitHub.person = null;
  await button(page, "Continue with GitHub").click();
  await expect(alert(page)).toContainText("The provider did not complete the sign-in.");
  providers.GitHub.person = { id: 6, email: "patient@lab.test", verified: true };
  await button(page, "Continue with GitHub").click();
  await expect(heading(page)).toHaveText("Submit an agent");
  expect(page.url()).toBe(wanted);
});

test("too many links are explained", async ({ page }) => {
  for (let sent = 0; sent < 5; sent++) await mailedLink(page, "eager@lab.test");
  await page.goto(`${portal.url}/sign-in`);
  await askForLink(page, "eager@lab.test");
  await expect(alert(page)).toContainText("Too many links");
});

for (const name of ["GitHub", "Campus"]) {
  const email = (role) => `${role}@${name.toLowerCase()}.test`;

  test(`${name}: a verified address makes an account, or joins the one that has it`, async ({ page }) => {
    const newcomer = { id: 1, name: "Newcomer", email: email("newcomer"), verified: true };
    const made = await signInWith(page, name, newcomer);
    expect(made).toMatchObject({ name: "Newcomer", email: newcomer.email });
    expect((await signInWith(page, name, newcomer)).id).toBe(made.id);

    await page.context().clearCookies();
    const { id } = await signInByMail(page, email("member"));
    expect((await signInWith(page, name, { id: 2, email: email("member"), verified: true })).id).toBe(id);
  });

  test(`${name}: an unverified address never joins an existing account`, async ({ page }) => {
    const owner = await signInByMail(page, email("owner"));
    const claimant = await signInWith(page, name, {
      id: 3,
      name: "Claimant",
      email: owner.email,
      verified: false,
    });
    expect(claimant.id).not.toBe(owner.id);
    expect(claimant.email).toBeNull();
  });

  test(`${name}: an identity never joins the account that happens to be signed in`, async ({ page }) => {
    const first = await signInByMail(page, email("first"));
    providers[name].person = { id: 5, email: email("second"), verified: true };
    await page.goto(`${portal.url}/sign-in`);
    await button(page, `Continue with ${name}`).click();
    await expect(page.getByText(`Signed in as ${email("second")}.`)).toBeVisible();
    expect((await whoIs(page, portal)).id).not.toBe(first.id);
  });

  test(`${name}: denied consent signs no one in, and says what to do`, async ({ page }) => {
    await continueWith(page, name, null);
    await expect(alert(page)).toContainText("The provider did not complete the sign-in.");
    expect(await whoIs(page, portal)).toBeNull();
  });
}

test("an id token made for another sign-in is refused", async ({ page }) => {
  await continueWith(page, "Campus", {
    id: 4,
    email: "replay@campus.test",
    verified: true,
    nonce: "another",
  });
  await expect(alert(page)).toBeVisible();
  expect(await whoIs(page, portal)).toBeNull();
});
