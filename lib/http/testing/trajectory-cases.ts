import { seedSteps } from "@/lib/services/trajectories/testing/seed";
import { LAB_ONLY } from "./statuses";

const ofPublicRun =
  (path) =>
  async ({ portal, open }) => {
    const [{ id }] = open.runs;
    await seedSteps(portal.ctx, id, 1);
    return [`/runs/${id}/trajectory${path}`];
  };

export const trajectoryCases = [
  ["getTrajectory", ofPublicRun(""), LAB_ONLY],
  ["listSteps", ofPublicRun("/steps?q=step"), LAB_ONLY],
  ["downloadStep", ofPublicRun("/steps/1"), LAB_ONLY],
  ["readStepText", ofPublicRun("/steps/1/text?part=0"), LAB_ONLY],
  ["downloadTrajectory", ofPublicRun("/download"), LAB_ONLY],
];
