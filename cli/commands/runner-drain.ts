import type { Command } from "commander";
import { counted } from "@/lib/contracts/amounts";
import { connectWithToken } from "../portal/connect";
import { findRunner } from "../runners/find";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { printResult } from "../terminal/output";

export function addRunnerDrain(program: Command): void {
  program
    .command("runner-drain")
    .description("Let a runner finish what it holds, and give it no more")
    .argument("<runner>", "its name or id")
    .option("--undo", "give it work again")
    .addOption(jsonOption())
    .addHelpText("after", examples("assay runner-drain gpu-1", "assay runner-drain gpu-1 --undo"))
    .action(async (nameOrId: string, { undo = false, json }: JsonOption & { undo?: boolean }) => {
      const portal = await connectWithToken();
      const { id } = await findRunner(portal, nameOrId);
      await portal.api("PATCH /runners/{id}", { params: { id }, body: { drained: !undo } });
      const { name, drained, holds } = await findRunner(portal, id);
      await printResult(json, { id, name, drained, holds: holds.length }, [
        drained
          ? `${name} gets no more work. It holds ${counted(holds.length, "run")}.`
          : `${name} gets work again.`,
      ]);
    });
}
