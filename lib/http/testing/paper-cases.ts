import { read } from "@/lib/formats/results/testing/files";
import { paperFolder, review } from "@/lib/formats/results/testing/folders";
import { ok } from "@/lib/services/testing/caller";
import { ANYONE, LAB_ONLY, maintainers, NOBODY } from "./statuses";

const AUDIT = { json: { flags: [] } };

/** Of an entry that is imported at the first request. */
const imported =
  (agent, settings, part = "", ...rest) =>
  async (scene) => {
    scene[agent] ??= await read(paperFolder(`${agent}/only_trial1`, [review("Al", 1)])).then(
      ({ format, entries }) =>
        ok(
          scene.callers.owner.post("/imports", {
            benchmark: "bench",
            results: { format, entries },
            ...settings,
          }),
        ),
    );
    return [`/entries/${scene[agent].entries[0].id}/tasks/only/paper${part}?run=1`, ...rest];
  };

// The scene's task is not graded by review. The services' own test has a run whose task is.
export const paperCases = [
  ["getRunPaper", ({ open }) => [`/runs/${open.runs[0].id}/paper`], NOBODY],
  ["auditRunPaper", ({ open }) => [`/runs/${open.runs[0].id}/paper/audits`, AUDIT], maintainers(404)],
  ["getImportedPaper", imported("author", {}), ANYONE],
  ["getImportedPaper", imported("hidden-author", { private: true }), LAB_ONLY],
  ["auditImportedPaper", imported("author", {}, "/audits", AUDIT), maintainers(201)],
];
