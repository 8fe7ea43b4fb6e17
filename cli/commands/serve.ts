import type { Command } from "commander";
import { isLoopback } from "@/lib/contracts/address";
import { portalSettings } from "@/lib/env";
import { unknownSettings } from "@/lib/env/unknown";
import { examples } from "../terminal/help";
import { isInteractive, notice } from "../terminal/output";
import { stillWorking } from "../terminal/progress";
import { runUntilStopped } from "../until-stopped";

const SETTINGS = `
Settings:
  PORT, HOST         where it listens (default: 3000 and 127.0.0.1)
  ASSAY_DATA_DIR     where everything is kept (default: ./data)
  DATABASE_URL       PostgreSQL, in place of the embedded database
  ASSAY_ADMIN_TOKEN  a maintainer's API token, for a set-up with no browser`;

export function addServe(program: Command): void {
  program
    .command("serve")
    .description("Run the portal, with one local runner")
    .option("--dev", "compile pages on demand, for working on Assay itself")
    .addHelpText("after", SETTINGS)
    .addHelpText("after", examples("assay serve", "PORT=8080 ASSAY_DATA_DIR=~/assay-data assay serve"))
    .action(async ({ dev = false }: { dev?: boolean }) => {
      for (const line of unknownSettings()) notice(line);
      const settings = portalSettings();
      if (isInteractive()) notice("Starting Assay...");
      const { startServer } = await import("@/lib/server");
      const server = await stillWorking("Starting", startServer(settings, { dev, print: console.log }));
      // A lost connection can fail a promise that a library does not await. That must not end the portal.
      process.on("unhandledRejection", (err) => server.log.error({ err }, "An unawaited step failed"));

      const { url, signInLink, runner, exampleBoards } = server;
      const lines = [`Assay is running at ${url}`, `Data: ${settings.dataDir}`];
      if (!runner) lines.push("Runner: none here. Register one with `assay runner-add`.");
      else if (runner.sandbox !== "none")
        lines.push(`Runner: ${runner.slots} at a time, in ${runner.sandbox}`);
      else
        lines.push(
          `Runner: NO SANDBOX, so only the bundled agents can run, marked unsandboxed.\n${runner.advice}`,
        );
      if (!settings.publicUrl && !isLoopback(settings.host)) {
        lines.push(
          "Set ASSAY_PUBLIC_URL to the address that others use: signing in works only at the one above.",
        );
      }
      for (const slug of exampleBoards)
        lines.push(
          `\nThe example agents are running now. Watch their board fill:\n  ${url}/benchmarks/${slug}`,
        );
      if (signInLink)
        lines.push(`\nSign in as the first maintainer (works once, for a day):\n  ${signInLink}`);
      console.log(`\n${lines.join("\n")}\n`);

      const stopped = runUntilStopped(server.close);
      const refusal = await Promise.race([stopped, server.expelled ?? stopped]);
      await server.close();
      throw refusal;
    });
}
