import { agentArchive } from "@/lib/services/testing/fixtures";
import { ANYONE, LAB_ONLY, LAB_OR_MAINTAINER, members, SIGNED_IN_LAB } from "./statuses";

const upload = (path) => [`${path}?benchmark=bench&lab=a&smoke=true`, { body: agentArchive() }];

export const submittingCases = [
  ["listReadyAgents", () => ["/ready-agents"], ANYONE],
  ["getSubmission", ({ open }) => [`/submissions/${open.id}`], ANYONE],
  ["getSubmission", ({ hidden }) => [`/submissions/${hidden.id}`], LAB_ONLY],
  ["downloadAgent", ({ open }) => [`/submissions/${open.id}/agent`], LAB_ONLY],
  ["listSubmissions", () => ["/submissions?lab=a"], SIGNED_IN_LAB],
  ["checkSubmission", () => upload("/submissions/check"), members()],
  ["createSubmission", () => upload("/submissions"), members(201)],
  ["cancelSubmission", ({ open }) => [`/submissions/${open.id}/cancel`], LAB_OR_MAINTAINER],
  ["cancelSubmission", ({ hidden }) => [`/submissions/${hidden.id}/cancel`], SIGNED_IN_LAB],
];
