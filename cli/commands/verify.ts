import { InvalidArgumentError, type Command } from "commander";
import { SNAPSHOT_ID_LENGTH } from "@/lib/contracts/snapshot";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { printResult } from "../terminal/output";
import { checkSnapshot } from "../verify/check";
import { readSnapshotFile } from "../verify/read";
import { describeVerification } from "../verify/report";

const CITED = new RegExp(`(?:^|/snapshots/)([0-9a-f]{${SNAPSHOT_ID_LENGTH}})(?:$|[/?#])`);

function citedId(text: string): string {
  const id = CITED.exec(text.trim().toLowerCase())?.[1];
  if (id) return id;
  throw new InvalidArgumentError(
    `Give a snapshot's address, or all ${SNAPSHOT_ID_LENGTH} characters of its id.`,
  );
}

export function addVerify(program: Command): void {
  program
    .command("verify")
    .description("Recompute a downloaded snapshot from its raw results. It needs no portal")
    .argument("<file>", "a snapshot's JSON, plain or gzipped; - for stdin")
    .option("--id <id>", "the id or address that was cited, which the file must match", citedId)
    .addOption(jsonOption())
    .addHelpText(
      "after",
      "\nExits 0 if it holds, 1 if it does not, and 2 if the file cannot be read as a snapshot.",
    )
    .addHelpText(
      "after",
      examples(
        "assay verify snapshot.json",
        'assay verify snapshot.json --id "https://assay.example.org/snapshots/$SNAPSHOT"',
      ),
    )
    .action(async (file: string, { id, json }: JsonOption & { id?: string }) => {
      const name = file === "-" ? "the standard input" : file;
      const check = checkSnapshot(await readSnapshotFile(file, name), name, id);
      await printResult(json, check, describeVerification(check));
      if (!check.ok) throw new Error(`${name} does not verify.`);
    });
}
