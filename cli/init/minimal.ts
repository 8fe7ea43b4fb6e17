import { AGENT_MANIFEST } from "@/lib/contracts/agent";
import { stringify } from "smol-toml";

const MANIFEST_REST = `command = "node main.mjs" # Run by sh in this folder, which is then read-only.

# setup = "npm ci"         # Run once, with the package indexes in reach and this folder writable.
# resume = "node main.mjs" # Run instead of the command, to go on after a fault or an extension.

# To call a model, name it and the stored key (assay secret set OPENAI_API_KEY). OpenAI's and
# Anthropic's own libraries then reach it through the run's gateway, with no change.
# model = "openai/gpt-6.1-sol"
# secrets = ["OPENAI_API_KEY"]
`;

const MAIN = `import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const { ASSAY_WORKSPACE, ASSAY_INSTRUCTION, ASSAY_SEED, ASSAY_DEADLINE } = process.env;

// What is left in the workspace is graded. What is printed is the run's log.
process.chdir(ASSAY_WORKSPACE);
const instruction = readFileSync(ASSAY_INSTRUCTION, "utf8");
console.log(instruction.split("\\n")[0]);
console.log(\`Seed \${ASSAY_SEED}, until \${ASSAY_DEADLINE}.\`);

// A run that meets a limit is graded as it stands, so hand in a first result early.
// On the starter tasks, this hands in the baseline. Put your own method after it.
if (existsSync("kit/run.mjs")) execFileSync("node", ["kit/run.mjs"], { stdio: "inherit" });
`;

/** An agent that needs no model, and gets a score on the starter tasks as it is. */
export function minimalAgent(name: string): Map<string, Uint8Array> {
  return new Map([
    [AGENT_MANIFEST, Buffer.from(`${stringify({ name }).trim()}\n${MANIFEST_REST}`)],
    ["main.mjs", Buffer.from(MAIN)],
  ]);
}
