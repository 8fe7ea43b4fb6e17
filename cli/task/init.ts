import path from "node:path";
import type { Command } from "commander";
import { slugOf } from "@/lib/contracts/slug";
import { taskSpecSchema } from "@/lib/contracts/task";
import { templateFiles } from "@/lib/formats/task-template";
import { parseBy } from "../arguments";
import { forShell, writeNewFiles } from "../init/write";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";

export function addTaskInit(task: Command): void {
  task
    .command("init")
    .description("Make a small task that works, to change into your own. It replaces no file")
    .argument("[dir]", "the folder, which is made if need be", ".")
    .option("--title <title>", "by default, from the folder's name", parseBy(taskSpecSchema.shape.title))
    .addOption(jsonOption())
    .addHelpText("after", examples('assay task init my-task --title "My task"'))
    .action(async (dir: string, options: JsonOption & { title?: string }) => {
      const files = templateFiles(options.title ?? (slugOf(path.basename(path.resolve(dir))) || "my-task"));
      await writeNewFiles(dir, files);
      const names = [...files.keys()];
      const paths = names.map((name) => path.join(dir, name));
      await printResult(options.json, { dir: path.resolve(dir), files: names }, paths);
      notice(`Try it: assay task check ${forShell(dir)}`);
    });
}
