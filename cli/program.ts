import { Command } from "commander";
import { version } from "../package.json";
import { examples } from "./terminal/help";
import { complain } from "./terminal/output";

type Load = () => Promise<(program: Command) => void>;

const GROUPS: Record<string, Record<string, Load>> = {
  "Submissions:": {
    init: async () => (await import("./commands/init")).addInit,
    submit: async () => (await import("./commands/submit")).addSubmit,
    status: async () => (await import("./commands/status")).addStatus,
    logs: async () => (await import("./commands/logs")).addLogs,
    cancel: async () => (await import("./commands/cancel")).addCancel,
    resume: async () => (await import("./commands/resume")).addResume,
    extend: async () => (await import("./commands/extend")).addExtend,
    entry: async () => (await import("./commands/entry")).addEntry,
  },
  "Results:": {
    score: async () => (await import("./commands/score")).addScore,
    import: async () => (await import("./commands/import")).addImport,
    verify: async () => (await import("./commands/verify")).addVerify,
    rubric: async () => (await import("./commands/rubric")).addRubric,
    judge: async () => (await import("./commands/judge")).addJudge,
  },
  "Account:": {
    login: async () => (await import("./commands/login")).addLogin,
    logout: async () => (await import("./commands/logout")).addLogout,
    whoami: async () => (await import("./commands/whoami")).addWhoami,
    secret: async () => (await import("./commands/secret")).addSecret,
  },
  "For maintainers:": {
    serve: async () => (await import("./commands/serve")).addServe,
    doctor: async () => (await import("./commands/doctor")).addDoctor,
    backup: async () => (await import("./commands/backup")).addBackup,
    restore: async () => (await import("./commands/restore")).addRestore,
    benchmark: async () => (await import("./commands/benchmark")).addBenchmark,
    runner: async () => (await import("./commands/runner")).addRunner,
    "runner-add": async () => (await import("./commands/runner-add")).addRunnerAdd,
    "runner-list": async () => (await import("./commands/runner-list")).addRunnerList,
    "runner-drain": async () => (await import("./commands/runner-drain")).addRunnerDrain,
    "runner-rotate": async () => (await import("./commands/runner-rotate")).addRunnerRotate,
    "runner-revoke": async () => (await import("./commands/runner-revoke")).addRunnerRevoke,
    task: async () => (await import("./commands/task")).addTask,
    storage: async () => (await import("./commands/storage")).addStorage,
    price: async () => (await import("./commands/price")).addPrice,
  },
};

const REFERENCE = `
Settings:
  ASSAY_URL, ASSAY_TOKEN  a portal and an API token; they win over a saved login
  ASSAY_ALLOW_HTTP        true lets a token cross a network in plain HTTP

Exit codes: 0 on success, 2 for bad input, 1 for anything else.`;

/** Given a command's name, it loads only that one, which starts sooner. */
export async function createProgram(asked = ""): Promise<Command> {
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

  const known =
    asked === "--version" || Object.values(GROUPS).some((commands) => Object.hasOwn(commands, asked));
  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const [name, load] of Object.entries(commands)) {
      if (!known || name === asked) (await load())(program);
    }
  }

  pointToHelp(program, "assay");
  return program;
}

function pointToHelp(command: Command, typed: string): void {
  for (const inner of command.commands) pointToHelp(inner, `${typed} ${inner.name()}`);
  command.configureOutput({
    outputError(text) {
      const cause = text.trim().replace(/^error: /, "");
      complain(`${cause.replace(/\.$/, "")}. See \`${typed} --help\`.`);
    },
  });
}
