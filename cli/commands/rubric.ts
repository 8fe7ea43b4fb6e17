import type { Command } from "commander";

export function addRubric(program: Command): void {
  program.command("rubric");
}
