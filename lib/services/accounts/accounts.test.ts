import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { CLIENT_HEADER } from "@/lib/contracts/address";
import { rateLimits, sessions, signInLinks } from "@/lib/db";
import { welcomeFirstMaintainer } from "../maintainers/welcome";
import { RATES, spend } from "../rate-limit";
import { caller, ok, refused } from "../testing/caller";
import { usePortal } from "../testing/portal";
import { setAdminToken } from "../tokens/set-admin-token";
import { prune } from "../upkeep/prune";
import { admitLinkRequest } from "./sign-in-links";
import { createUser, linkIdentity, userByEmail } from "./users";

const portal = usePortal();

test("a session is stored as a hash, and ends after 30 days", async () => {
  const person = await portal.signIn("person@lab.test");
  expect(JSON.stringify(await portal.stored())).not.toContain(person.headers.cookie.split("=")[1]);
  await ok(person.patch("/me", { name: "Lab engineer" }));
  portal.pass(30 * 24 * 3600 - 1);
  await prune(portal.ctx);
  expect((await person.read("/me")).user).toMatchObject({ name: "Lab engineer", maintainer: false });
  portal.pass(2);
  expect(await person.read("/me")).toEqual({ user: null, labs: [] });
  await prune(portal.ctx);
  expect(await portal.ctx.db.$count(sessions)).toBe(0);
});

test.each(["https://elsewhere.test", "http://127.0.0.1:1", "null", undefined])(
  "a cookie sent from %s changes nothing",
  async (origin) => {
    const { cookie } = (await portal.signIn("person@lab.test")).headers;
    const page = caller(portal.url, { cookie, ...(origin && { origin }) });
    expect(await page.post("/labs", { name: "a" })).toMatchObject(refused(403, /must come from a page of/));
    expect((await page.read("/me")).labs).toEqual([]);
  },
);

test("sign-in links are limited for each address, and the portal's own accounts get none", async () => {
  for (let sent = 0; sent < 5; sent++) await admitLinkRequest(portal.ctx, "person@lab.test");
  await expect(admitLinkRequest(portal.ctx, "person@lab.test")).rejects.toThrow(/5 sign-in links/);
  await admitLinkRequest(portal.ctx, "other@lab.test");
  for (const address of [
    "maintainer@assay.invalid",
    "a@lab.test,b@lab.test",
    "a@lab.test\nbcc: b@lab.test",
    "",
  ]) {
    await expect(admitLinkRequest(portal.ctx, address)).rejects.toThrow(/not an e-mail address/);
  }
});

test("the first maintainer gets a new link at each start, until a maintainer has signed in by address", async () => {
  const links = [
    await welcomeFirstMaintainer(portal.ctx, null),
    await welcomeFirstMaintainer(portal.ctx, null),
  ];
  expect(new Set(links).size).toBe(2);
  expect(await portal.ctx.db.$count(signInLinks)).toBe(1);

  const { id } = await ok(portal.maintainer.post("/maintainers", { email: "maintainer@lab.test" }));
  expect(await welcomeFirstMaintainer(portal.ctx, null)).not.toBeNull();
  await linkIdentity(portal.ctx, { provider: "github", subject: "1", userId: id });
  expect(await welcomeFirstMaintainer(portal.ctx, null)).toBeNull();
  expect(await portal.ctx.db.$count(signInLinks)).toBe(0);
});

test("a first maintainer who has been removed does not come back", async () => {
  await welcomeFirstMaintainer(portal.ctx, null);
  const { id } = await userByEmail(portal.ctx, "maintainer@assay.invalid");
  await ok(portal.maintainer.delete(`/maintainers/${id}`));
  expect(await welcomeFirstMaintainer(portal.ctx, null)).toBeNull();
});

test("a flood of requests for new addresses locks out no one who has an account", async () => {
  await createUser(portal.ctx, { email: "known@lab.test" });
  for (let sent = 0; sent < RATES.signInMails.count; sent++) await spend(portal.ctx, "signInMails");
  await expect(admitLinkRequest(portal.ctx, "new@lab.test")).rejects.toThrow(/to new addresses/);
  await admitLinkRequest(portal.ctx, "known@lab.test");
});

test("one address, or one person, uses up a limit for no one else, and it lapses", async () => {
  const useUp = async (rate, subject) => {
    await spend(portal.ctx, rate, subject);
    await portal.ctx.db
      .update(rateLimits)
      .set({ count: RATES[rate].count })
      .where(eq(rateLimits.key, `${rate}:${subject}`));
  };
  await useUp("signInMailsFromClient", "192.0.2.1");
  await expect(admitLinkRequest(portal.ctx, "a@lab.test", "192.0.2.1")).rejects.toThrow(/from one address/);
  await admitLinkRequest(portal.ctx, "a@lab.test", "192.0.2.2");

  await useUp("visitorPosts", "192.0.2.1");
  const score = (client) => caller(portal.url, { [CLIENT_HEADER]: client }).post("/rubrics/score", {});
  expect(await score("192.0.2.1")).toMatchObject(refused(429, /not signed in/));
  expect(await score("192.0.2.2")).toMatchObject(refused(400));

  const [busy, other] = [await portal.signIn("busy@lab.test"), await portal.signIn("other@lab.test")];
  await useUp("changes", busy.id);
  expect(await busy.patch("/me", { name: "Busy" })).toMatchObject(refused(429, /3000 changes an hour/));
  expect((await busy.read("/me")).user.name).not.toBe("Busy");
  await ok(other.patch("/me", { name: "Other" }));
  portal.pass(3600);
  await ok(busy.patch("/me", { name: "Busy" }));
});

test("a token sent without Bearer is refused, not taken for a visitor", async () => {
  const authorization = portal.maintainer.token;
  expect(await caller(portal.url, { authorization }).get("/me")).toMatchObject(refused(401, /Bearer/));
});

test("tokens made with ASSAY_ADMIN_TOKEN last as long as it does", async () => {
  await setAdminToken(portal.ctx, "first");
  const { token } = await ok(portal.withToken("first").post("/labs/assay_operator/tokens", { name: "ci" }));
  await setAdminToken(portal.ctx, "first");
  await portal.withToken(token).read("/me");
  await setAdminToken(portal.ctx, "second");
  expect(await portal.withToken(token).get("/me")).toMatchObject(refused(401));
});

test("ASSAY_MAINTAINER_EMAIL names the first maintainer", async () => {
  const link = new URL(await welcomeFirstMaintainer(portal.ctx, "maintainer@lab.test"));
  expect(link.searchParams.get("email")).toBe("maintainer@lab.test");
  expect((await (await portal.signIn("maintainer@lab.test")).read("/me")).user.maintainer).toBe(true);
});

test("ASSAY_ADMIN_TOKEN is a maintainer with a lab, for as long as it is set", async () => {
  const me = (token) => portal.withToken(token).get("/me");
  await setAdminToken(portal.ctx, "first");
  expect((await me("first")).body).toMatchObject({
    user: { maintainer: true, email: null },
    labs: [{ role: "owner" }],
  });
  await setAdminToken(portal.ctx, "second");
  expect([(await me("first")).status, (await me("second")).status]).toEqual([401, 200]);
  await setAdminToken(portal.ctx, "second");
  expect((await me("second")).status).toBe(200);
  await setAdminToken(portal.ctx, null);
  expect((await me("second")).status).toBe(401);
});

test("the last maintainer stays", async () => {
  const { items } = await portal.maintainer.read("/maintainers");
  expect(await portal.maintainer.delete(`/maintainers/${items[0].id}`)).toMatchObject(
    refused(409, /needs a maintainer/),
  );
});
