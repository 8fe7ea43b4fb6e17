import { Refusal } from "@/lib/contracts/errors";
import { type Mapping, mapReport, MAX_REPORT_BYTES, parseReport, REPORT } from "@/lib/formats/report";
import { quoteAll } from "@/lib/formats/wording";
import { readPlainFile } from "./reward-files";
import { type Script, TEST_SCRIPT } from "./script";

/** tests/test.sh, read by way of the task's mapping. */
export function reportScript(mapping: Mapping): Script {
  return {
    command: TEST_SCRIPT.command,
    async read(dir) {
      const bytes = await readPlainFile(dir, REPORT, MAX_REPORT_BYTES);
      if (!bytes)
        throw new Refusal("invalid", `The grader wrote no ${REPORT}. It must write one in /logs/verifier.`);
      const results = mapReport(parseReport(bytes), mapping);
      const values = Object.entries(results).flatMap(([subtask, metrics]) =>
        Object.entries(metrics).map(([metric, value]) => ({ name: `${subtask}.${metric}`, value })),
      );
      const absent = values.filter(({ value }) => value === null).map(({ name }) => name);
      return {
        results,
        valid: values.length - absent.length,
        notices: absent.length > 0 ? [`${REPORT} gives no result for ${quoteAll(absent)}.`] : [],
      };
    },
  };
}
