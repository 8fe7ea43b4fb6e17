import type { Command } from "commander";
import { Refusal } from "@/lib/contracts/errors";
import { clientSettings } from "@/lib/env";
import { portalAt } from "../portal/address";
import { openPortal, requireSafeForToken } from "../portal/connect";
import { describeIdentity, whoIsSignedIn } from "../portal/identity";
import { readLogin, saveLogin } from "../portal/saved-login";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";
import { readSecret } from "../terminal/read-secret";

export function addLogin(program: Command): void {
  program
    .command("login")
    .summary("Save a portal's address and an API token")
    .description(
      "Save a portal's address and an API token from your lab's page. The token is asked for, or read from stdin.",
    )
    .argument("[url]", "the portal's address (default: ASSAY_URL, or the one saved before)")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples("assay login https://assay.example.org", "assay login http://127.0.0.1:3000 < token.txt"),
    )
    .action(async (given: string | undefined, { json }: JsonOption) => {
      const settings = clientSettings();
      const address = given ?? settings.url ?? (await readLogin(settings.loginFile))?.url;
      if (address === undefined) throw new Refusal("invalid", "Name the portal: `assay login URL`.");
      const url = portalAt(address);
      requireSafeForToken(url);

      const token = await readSecret(`API token for ${url} (hidden): `);
      if (token === "") {
        throw new Refusal(
          "invalid",
          `No token was given. Create one on your lab's page at ${url}, then paste it or pipe it in.`,
        );
      }
      const identity = await whoIsSignedIn(openPortal(url, { token, source: "your input" }));
      await saveLogin(settings.loginFile, { url, token });

      await printResult(json, identity, [describeIdentity(identity)]);
      notice(`Saved in ${settings.loginFile}.`);
      if (settings.url && portalAt(settings.url) !== url)
        notice("ASSAY_URL names another portal and wins over this login. Unset it.");
      if (settings.token && settings.token !== token)
        notice("ASSAY_TOKEN holds another token and wins over this login. Unset it.");
    });
}
