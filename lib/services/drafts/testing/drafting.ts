import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { loadBenchmark } from "../../benchmarks/load";
import { checkOf } from "../../checks/get";
import { passCheck } from "../../checks/testing/scripted";
import { applyCorrection } from "../../corrections/testing/scene";
import { ok } from "../../testing/caller";
import { taskFiles } from "../../testing/fixtures";

export const upload = (who, task, files = taskFiles(), to = "task-drafts") =>
  who.send("POST", `/${to}/upload?benchmark=bench&task=${task}`, { body: tarGz(files) });

export const edit = (who, { id, hash }, change) => who.patch(`/task-drafts/${id}`, { hash, ...change });

export const act = (who, { id, hash }, verb, more = {}) => {
  const group = ["accept", "decline"].includes(verb) ? "task-proposals" : "task-drafts";
  return who.post(`/${group}/${id}/${verb}`, { hash, ...more });
};

export async function check({ ctx, maintainer }, draft, end = passCheck) {
  await ok(act(maintainer, draft, "check"));
  const { id } = await loadBenchmark(ctx, "bench");
  await end(ctx, (await checkOf(ctx, id, draft.task, draft.hash)).id);
  return maintainer.read(`/task-drafts/${draft.id}`);
}

export const apply = (portal, { correctionId }) => applyCorrection(portal, correctionId);
