import { raiseFlag } from "@/lib/services/integrity/testing/flag";
import { ANYONE, LAB_ONLY, LAB_OR_MAINTAINER, maintainers, members } from "./statuses";

const reason = { reason: "It read the answers." };
const ofRun = (path, json) => (scene) => [`/runs/${scene.open.runs[0].id}/review${path}`, { json }];
const ofEntry = (path, json) => (scene) => [`/entries/${scene.open.entry.id}${path}`, { json }];

async function dismissal(scene) {
  scene.flag ??= await raiseFlag(scene.portal.ctx, scene.open.runs[0].id);
  return ofRun("/flag-decisions", { flags: [scene.flag], state: "dismissed", ...reason })(scene);
}

// In order: each ruling is withdrawn and each switch put back, so that later rows find the scene as it was.
export const integrityCases = [
  ["listReviewQueue", () => ["/review-queue"], maintainers()],
  ["getRunReview", ofRun(""), ANYONE],
  ["getRunReview", ({ hidden }) => [`/runs/${hidden.runs[0].id}/review`], LAB_ONLY],
  ["getEntryReview", ofEntry("/review"), ANYONE],
  ["getEntryReview", ({ hidden }) => [`/entries/${hidden.entry.id}/review`], LAB_ONLY],
  ["decideFlags", dismissal, maintainers(201)],
  ["auditRun", ofRun("/audits", { note: "Read it." }), maintainers(201)],
  ["auditEntry", ofEntry("/review/audits", { audited: false, note: "Not all of it." }), maintainers(201)],
  ["tagRun", ofRun("/failures", { modes: null }), maintainers()],
  ["disqualifyRun", ofRun("/disqualification", reason), maintainers(201)],
  ["replyToRuling", ofRun("/replies", { text: "It did not." }), members(201)],
  ["replyToRuling", ofRun("/replies", { text: "It did.", as: "maintainer" }), maintainers(201)],
  ["reinstateRun", ofRun("/reinstatement", reason), maintainers(201)],
  ["disqualifyEntry", ofEntry("/review/disqualification", reason), maintainers(201)],
  ["reinstateRun", ofRun("/reinstatement", reason), maintainers(201)],
  ["shareTrajectories", ofEntry("/trajectories", { shared: true }), members()],
  ["shareTrajectories", ofEntry("/trajectories", { shared: false }), LAB_OR_MAINTAINER],
  ["getFailureRates", () => ["/benchmarks/bench/failure-modes"], ANYONE],
  ["listHoldouts", () => ["/benchmarks/bench/held-out"], ANYONE],
  ["setHoldout", () => ["/benchmarks/bench/held-out/only", { json: { heldOut: false } }], maintainers()],
];
