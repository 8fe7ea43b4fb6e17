import { accountCases } from "./account-cases";
import { auditCases } from "./audit-cases";
import { backupCases } from "./backup-cases";
import { boardCases } from "./board-cases";
import { checkCases } from "./check-cases";
import { correctionCases } from "./correction-cases";
import { draftCases } from "./draft-cases";
import { importCases } from "./import-cases";
import { inspectionCases } from "./inspection-cases";
import { integrityCases } from "./integrity-cases";
import { ledgerCases } from "./ledger-cases";
import { paperCases } from "./paper-cases";
import { pushCases } from "./push-cases";
import { rubricCases } from "./rubric-cases";
import { ruleCases } from "./rule-cases";
import { runCases } from "./run-cases";
import { runnerCases } from "./runner-cases";
import { secretCases } from "./secret-cases";
import { storageCases } from "./storage-cases";
import { submittingCases } from "./submitting-cases";
import { trajectoryCases } from "./trajectory-cases";

/**
 * Each row has an endpoint's name, a function that makes its request from the scene, and a status for each caller,
 * as in statuses.ts. The rows share one scene, and are sent in this order.
 */
export const CASES = [
  ...boardCases,
  ...importCases,
  ...runCases,
  ...pushCases,
  ...trajectoryCases,
  ...secretCases,
  ...runnerCases,
  ...submittingCases,
  ...paperCases,
  ...draftCases,
  ...checkCases,
  ...correctionCases,
  ...auditCases,
  ...backupCases,
  ...ledgerCases,
  ...integrityCases,
  ...ruleCases,
  ...storageCases,
  ...inspectionCases,
  ...rubricCases,
  // The rows above need the private entry to be private.
  ["publishEntry", ({ hidden }) => [`/entries/${hidden.entry.id}/publish`], [401, 404, 200, 200, 200, 403]],
  ...accountCases,
];
