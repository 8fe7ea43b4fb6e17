import type { Command } from "commander";
import { addTaskCheck } from "../task/check";
import { addTaskDownload } from "../task/download";
import { addTaskInit } from "../task/init";
import { addTaskRun } from "../task/run";
import { addTaskPropose, addTaskUpload } from "../task/send";
import { examples } from "../terminal/help";

export function addTask(program: Command): void {
  const task = program
    .command("task")
    .description("Write a task, try it on this machine, and send it to a portal")
    .addHelpText(
      "after",
      examples(
        "assay task init my-task",
        "assay task check my-task",
        "assay task propose my-task --benchmark starter",
      ),
    );
  addTaskInit(task);
  addTaskRun(task);
  addTaskCheck(task);
  addTaskUpload(task);
  addTaskPropose(task);
  addTaskDownload(task);
}
