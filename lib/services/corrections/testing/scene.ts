import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { sha256 } from "@/lib/formats/signature";
import { dispatch } from "../../attempts/dispatch";
import { ok } from "../../testing/caller";
import { addBenchmark, agentArchive, taskFiles } from "../../testing/fixtures";
import { scriptedRunner } from "../../testing/scripted-runner";
import { catchUpCorrections } from "../catch-up";

export const withGrader = (comment, files = taskFiles()) => ({
  ...files,
  "tests/test.sh": `${files["tests/test.sh"]} # ${comment}`,
});

/** Uploads each task's files, and proposes them as a correction. */
export async function proposeTasks({ maintainer }, tasks, rest = {}) {
  const uploaded = [];
  for (const [slug, files] of Object.entries(tasks))
    uploaded.push(await ok(maintainer.send("POST", `/task-uploads?task=${slug}`, { body: tarGz(files) })));
  return maintainer.post("/benchmarks/bench/corrections", { tasks: uploaded, ...rest });
}

/** Applies a correction as its preview now stands. */
export async function applyCorrection({ maintainer }, id) {
  const { preview } = await maintainer.read(`/corrections/${id}`);
  return ok(maintainer.post(`/corrections/${id}/apply`, { note: "Mended.", token: preview.token }));
}

/** A board by the mean, with one lab and a scripted runner. Each agent leaves a workspace that bears its name. */
export async function correctionScene(portal, { hello = {}, ...settings } = {}) {
  const { maintainer, visitor, ctx } = portal;
  await addBenchmark(ctx, { default_stat: "mean", runs_per_task: 1, ...settings });
  const runner = await scriptedRunner(portal);
  await ok(runner.hello({ protocol: 3, ...hello }));
  const lab = await portal.lab("a");
  const names = new Map();

  const scene = {
    runner,
    lab,
    begin: runner.begin,
    save: (request) =>
      ok(runner.upload(request, "workspace", agentArchive(request.agent), { hash: sha256(request.agent) })),
    end: (request, value) => runner.end(request, value, { agentMs: 360_000, gradeMs: 36_000 }),
    async submit(name, query = {}, manifest = {}) {
      const submission = await ok(lab.submit(agentArchive(name, "true", manifest), query));
      names.set(submission.entry.agentHash, name);
      return { ...submission, run: submission.runs[0].id };
    },
    /** Submits an agent, and ends each of its runs with that value. */
    async enter(name, value, { saves = true, query = {}, manifest = {} } = {}) {
      const submission = await scene.submit(name, query, manifest);
      for (let left = submission.runs.length * (value === "fault" ? 3 : 1); left > 0; left--) {
        const request = await scene.begin();
        if (saves && !request.workspace) await scene.save(request);
        await scene.end(request, value);
      }
      return submission;
    },
    /** Ends the next runs, each with the value for its agent's name. Gives what the runner was asked. */
    async answer(values, count = Object.keys(values).length) {
      const requests = [];
      while (requests.length < count) {
        const request = await scene.begin();
        await scene.end(request, values[names.get(request.agent)]);
        requests.push(request);
      }
      return requests;
    },

    proposing: (tasks, rest) => proposeTasks(portal, tasks, rest),
    propose: (files, rest) => ok(scene.proposing({ only: files }, rest)),
    read: ({ id }) => maintainer.read(`/corrections/${id}`),
    applying: ({ id, preview }, note = "Mended.") =>
      maintainer.post(`/corrections/${id}/apply`, { note, token: preview?.token ?? sha256("none") }),
    apply: ({ id }) => applyCorrection(portal, id),
    upkeep: () => catchUpCorrections(ctx).then(() => dispatch(ctx)),

    async board(edition) {
      const { entries } = edition
        ? (await visitor.read(`/benchmarks/bench/editions/${edition}`)).board
        : await visitor.read("/benchmarks/bench/leaderboard");
      return entries.map(({ entry, rank, score }) => [entry, rank, score]);
    },
  };
  return scene;
}

export const foretold = ({ preview }) =>
  preview.moves.filter(({ listed }) => listed).map(({ entry, after }) => [entry, after.rank, after.score]);
