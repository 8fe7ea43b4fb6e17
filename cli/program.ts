import { Command } from "commander";
import { version } from "../package.json";
import { addCancel } from "./commands/cancel";
import { addImport } from "./commands/import";
import { addLogin } from "./commands/login";
import { addLogout } from "./commands/logout";
import { addLogs } from "./commands/logs";
import { addRubric } from "./commands/rubric";
import { addRunner } from "./commands/runner";
import { addRunnerAdd } from "./commands/runner-add";
import { addRunnerList } from "./commands/runner-list";
import { addRunnerRevoke } from "./commands/runner-revoke";
import { addRunnerRotate } from "./commands/runner-rotate";
import { addScore } from "./commands/score";
import { addServe } from "./commands/serve";
import { addStatus } from "./commands/status";
import { addSubmit } from "./commands/submit";
import { addVerify } from "./commands/verify";
import { addWhoami } from "./commands/whoami";
import { examples } from "./terminal/help";
import { complain } from "./terminal/output";

const GROUPS = {
  "Submissions:": [addSubmit, addStatus, addLogs, addCancel],
  "Results:": [addScore, addImport, addVerify, addRubric],
  "Account:": [addLogin, addLogout, addWhoami],
  "For maintainers:": [addServe, addRunner, addRunnerAdd, addRunnerList, addRunnerRotate, addRunnerRevoke],
};

const REFERENCE = `
Settings:
  ASSAY_URL, ASSAY_TOKEN  a portal and an API token; they win over a saved login
  ASSAY_ALLOW_HTTP        true lets a token cross a network in plain HTTP

Exit codes: 0 on success, 2 for bad input, 1 for anything else.`;

export function createProgram(): Command {
  const program = new Command("assay")
    .description(
      "Submit research agents to an Assay portal and follow their runs, score results, or run a portal.",
    )
    .version(version)
    .exitOverride()
    .addHelpText("after", REFERENCE)
    .addHelpText(
      "after",
      examples(
        "assay login https://assay.example.org",
        "assay submit ./my-agent --benchmark starter --smoke --wait",
        "assay submit --help",
      ),
    );

  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const add of commands) add(program);
  }

  pointToHelp(program, "assay --help");
  for (const command of program.commands) pointToHelp(command, `assay ${command.name()} --help`);
  return program;
}

function pointToHelp(command: Command, help: string): void {
  command.configureOutput({
    outputError(text) {
      const cause = text.trim().replace(/^error: /, "");
      complain(`${cause.replace(/\.$/, "")}. See \`${help}\`.`);
    },
  });
}
