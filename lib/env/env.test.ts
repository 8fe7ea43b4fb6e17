import { expect, test } from "vitest";
import { clientSettings, portalSettings, runnerSettings } from ".";

test("with nothing set, the portal is on loopback and has no secret, token or provider", () => {
  expect(portalSettings({})).toMatchObject({
    port: 3000,
    host: "127.0.0.1",
    databaseUrl: null,
    secret: null,
    adminToken: null,
    smtp: null,
    github: null,
    oidc: null,
  });
});

test("an empty setting is an absent one, and stray spaces and slashes are dropped", () => {
  expect(
    portalSettings({ PORT: " 8080\r", DATABASE_URL: "", ASSAY_PUBLIC_URL: "https://assay.test/" }),
  ).toMatchObject({
    port: 8080,
    databaseUrl: null,
    publicUrl: "https://assay.test",
  });
  expect(clientSettings({ ASSAY_URL: "http://127.0.0.1:3000//" }).url).toBe("http://127.0.0.1:3000");
});

test("a public address is kept as browsers will send it", () => {
  expect(portalSettings({ ASSAY_PUBLIC_URL: "HTTPS://Assay.test:443" }).publicUrl).toBe("https://assay.test");
});

test.each([
  [{ PORT: "70000" }, /PORT: must be a whole number from 0 to 65535/],
  [{ DATABASE_URL: "mysql://db" }, /DATABASE_URL: must start with postgres/],
  [{ ASSAY_PUBLIC_URL: "assay.test" }, /ASSAY_PUBLIC_URL: must be an http or https address/],
  [{ ASSAY_PUBLIC_URL: "https://assay.test/portal" }, /must have no path/],
  [{ ASSAY_SECRET: "short" }, /ASSAY_SECRET: must be at least 32/],
  [{ ASSAY_EXAMPLES: "maybe" }, /ASSAY_EXAMPLES: must be true or false/],
  [{ ASSAY_SMTP_URL: "smtp://mail.test" }, /ASSAY_MAIL_FROM is not set/],
  [{ ASSAY_ADMIN_TOKEN: "short", HOST: "0.0.0.0" }, /at least 24/],
])("%j is refused by name", (variables, message) => {
  expect(() => portalSettings(variables)).toThrow(message);
});

test("a runner is told each setting that it lacks, and a wrong secret is not repeated", () => {
  const missing = () => runnerSettings({ ASSAY_RUNNER_SECRET: "not-a-secret" });
  expect(missing).toThrow(/ASSAY_URL: must be set.*ASSAY_RUNNER_ID: must be set.*ASSAY_RUNNER_SECRET/);
  expect(missing).not.toThrow(/not-a-secret/);
});
