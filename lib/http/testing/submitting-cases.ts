import { agentArchive } from "@/lib/services/testing/fixtures";
import { ANYONE, LAB_ONLY, SIGNED_IN_LAB } from "./statuses";

const upload = (path) => [`${path}?benchmark=bench&lab=a&smoke=true`, { body: agentArchive() }];

export const submittingCases = [
  ["listReadyAgents", () => ["/ready-agents"], ANYONE],
  ["getSubmission", ({ open }) => [`/submissions/${open.id}`], ANYONE],
  ["getSubmission", ({ hidden }) => [`/submissions/${hidden.id}`], LAB_ONLY],
  ["downloadAgent", ({ open }) => [`/submissions/${open.id}/agent`], LAB_ONLY],
  ["listSubmissions", () => ["/submissions?lab=a"], SIGNED_IN_LAB],
  ["checkSubmission", () => upload("/submissions/check"), [401, 403, 200, 200, 200, 403]],
  ["createSubmission", () => upload("/submissions"), [401, 403, 201, 201, 201, 403]],
  ["cancelSubmission", ({ open }) => [`/submissions/${open.id}/cancel`], [401, 403, 200, 200, 200, 200]],
  ["cancelSubmission", ({ hidden }) => [`/submissions/${hidden.id}/cancel`], SIGNED_IN_LAB],
];
