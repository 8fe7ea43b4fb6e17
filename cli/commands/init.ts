import path from "node:path";
import { Option, type Command } from "commander";
import { Refusal } from "@/lib/contracts/errors";
import { providerOf } from "@/lib/contracts/models";
import { usualKeyName } from "@/lib/contracts/secrets";
import { describeReadyAgent, READY_SLUGS, readReadyAgent } from "@/lib/formats/ready-agents";
import { ownPath } from "@/lib/server/root";
import { minimalAgent } from "../init/minimal";
import { forShell, writeNewFiles } from "../init/write";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";

interface Options extends JsonOption {
  from?: string;
  model?: string;
  /** False for `--no-key`. */
  key?: string | false;
}

export function addInit(program: Command): void {
  program
    .command("init")
    .description("Make an agent's folder to start from. It replaces no file, and needs no portal")
    .argument("[dir]", "the folder, which is made if need be", ".")
    .addOption(new Option("--from <agent>", "copy a ready agent").choices(READY_SLUGS))
    .option("--model <provider/model>", "the ready agent's model")
    .option("--key <name>", "the name of the lab's stored key (default: PROVIDER_API_KEY)")
    .option("--no-key", "for a local server that needs no key")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples("assay init my-agent", "assay init my-agent --from researcher --model openai/gpt-6.1-sol"),
    )
    .action(async (dir: string, options: Options) => {
      const { files, key } = await filesFor(dir, options);
      await writeNewFiles(dir, files);
      const names = [...files.keys()];
      const paths = names.map((name) => path.join(dir, name));
      await printResult(options.json, { dir: path.resolve(dir), files: names }, paths);
      if (key) notice(`If your lab has not stored its key yet: assay secret set ${key}`);
      notice(`Try it: assay submit ${forShell(dir)} --benchmark starter --smoke --wait`);
    });
}

async function filesFor(dir: string, { from, model, key: named }: Options) {
  if (from === undefined) {
    if (model !== undefined || named !== undefined) {
      throw new Refusal(
        "invalid",
        "--model and --key are for a ready agent. Add --from researcher, or another.",
      );
    }
    return { files: minimalAgent(nameOf(dir)), key: null };
  }
  const agents = ownPath("agents");
  if (model === undefined) {
    const { name, exampleModel } = await describeReadyAgent(agents, from);
    throw new Refusal("invalid", `${name} needs a model. Add --model ${exampleModel}, or another.`);
  }
  const key = named === false ? null : (named ?? usualKeyName(providerOf(model)));
  return { files: await readReadyAgent(agents, from, { model, key }), key };
}

const nameOf = (dir: string) =>
  path
    .basename(path.resolve(dir))
    .replace(/[^\p{L}\p{N}._-]+/gu, "-")
    .match(/^.{1,40}/u)?.[0] ?? "my-agent";
