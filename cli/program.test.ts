import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { createProgram } from "./program";

const family = (command, typed) => [
  { command, typed },
  ...command.commands.flatMap((inner) => family(inner, `${typed} ${inner.name()}`)),
];

function helpOf(command) {
  let help = "";
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return help;
}

/** The arguments that a shell would give `assay`. */
function argumentsIn(example) {
  const call = /(?<!\/)\bassay ((?:"[^"]*"|\$\([^)]*\)|[^|<>;)])*)/.exec(example)[1].replace(/\$\(.*\)/, "x");
  const id = "6f1c2c1e-8f0a-4b0e-9d57-0c3c1f6a2b11";
  const env = { PATH: "", ID: id, ENTRY: id, TOKEN: "a".repeat(64), SNAPSHOT: "a".repeat(32) };
  return execFileSync("/bin/sh", ["-fc", `printf '%s\\n' ${call}`], { env, encoding: "utf8" })
    .trim()
    .split("\n");
}

/** Reads the arguments as the command would, and stops short of its work. */
async function parse(args) {
  const program = await createProgram(args[0]);
  for (const { command } of family(program, "assay"))
    command.configureOutput({ writeOut() {}, outputError() {} }).action(() => {});
  await program.parseAsync(args, { from: "user" }).catch((error) => {
    if (error.code !== "commander.helpDisplayed") throw error;
  });
}

test.each(family(await createProgram(), "assay"))(
  "$typed describes itself and its options, with examples that it accepts",
  async ({ command, typed }) => {
    for (const part of [...command.options, ...command.registeredArguments])
      expect(part.description, part.name()).not.toBe("");
    expect(command.description()).not.toBe("");

    const examples = helpOf(command).split("\nExamples:\n")[1]?.trim().split("\n") ?? [];
    expect(examples).toContainEqual(expect.stringContaining(typed));
    for (const example of examples)
      await expect(parse(argumentsIn(example)), example).resolves.toBeUndefined();
  },
);
