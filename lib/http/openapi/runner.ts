import type { z } from "zod";
import { ARCHIVE } from "@/lib/contracts/api/endpoint";
import { doneSchema } from "@/lib/contracts/api/shared";
import { knownRepliesSchema, trajectoryBatchSchema, trajectoryReceiptSchema } from "@/lib/contracts/atif";
import { findingsPageSchema, findingsRequestSchema } from "@/lib/contracts/findings";
import { judgeAllowanceRequestSchema, judgesAccessSchema } from "@/lib/contracts/graders/judges";
import { allowanceRequestSchema, allowanceSchema } from "@/lib/contracts/grant";
import { dossierSchema } from "@/lib/contracts/inspection";
import { pollReplySchema, pollRequestSchema } from "@/lib/contracts/polling";
import {
  ATTEMPT_HEADER,
  eventReceiptSchema,
  helloSchema,
  RUNNER_HEADER,
  runnerEventSchema,
} from "@/lib/contracts/protocol";
import { labelSchema, offerReplySchema } from "@/lib/contracts/resume";
import { attemptKeySchema } from "@/lib/contracts/scheduler";
import { attemptSecretsSchema } from "@/lib/contracts/secrets";
import { BODY_DIGEST_HEADER } from "@/lib/formats/signature";
import { fileContent, jsonBody, parameters, responses, textParameter } from "./parts";

export const SIGNATURE = ["webhook-id", "webhook-timestamp", "webhook-signature"].map((name) =>
  textParameter(name, "header"),
);

export function runnerOperations() {
  const event = [
    ...SIGNATURE,
    textParameter(RUNNER_HEADER, "header"),
    textParameter(ATTEMPT_HEADER, "header", false),
  ];
  const request = [...event, textParameter(BODY_DIGEST_HEADER, "header")];
  const signed = (
    operationId: string,
    summary: string,
    parameters: object[],
    reply?: z.ZodType,
    requestBody?: object,
  ) => ({
    ...{ operationId, summary, parameters, requestBody },
    tags: ["runner"],
    responses: responses(reply),
  });
  const onAttempt = [...request, textParameter("id", "path")];
  const fetching = (kind: string) => ({
    get: signed(`fetch-${kind}`, `The attempt's ${kind}, as tar.gz`, onAttempt),
  });
  const saving = (kind: string, summary: string) => ({
    put: signed(`save-${kind}`, summary, [...onAttempt, ...parameters(labelSchema, "query")], doneSchema, {
      required: true,
      content: fileContent(ARCHIVE),
    }),
  });
  const artifact = (kind: string, summary: string) => ({
    ...saving(kind, summary),
    post: signed(
      `offer-${kind}`,
      "The same with no upload, if the portal has those files",
      onAttempt,
      offerReplySchema,
      jsonBody(labelSchema),
    ),
  });
  return {
    "/runner/hello": {
      post: signed(
        "hello",
        "A runner says where it is and what it can do",
        request,
        doneSchema,
        jsonBody(helloSchema),
      ),
    },
    "/runner/events": {
      post: signed(
        "report",
        "A runner reports on an attempt",
        event,
        eventReceiptSchema,
        jsonBody(runnerEventSchema),
      ),
    },
    "/runner/attempts/{id}/agent": fetching("agent"),
    "/runner/attempts/{id}/task": fetching("task"),
    "/runner/attempts/{id}/workspace": {
      ...fetching("workspace"),
      ...saving("workspace", "Save what the agent left"),
    },
    "/runner/attempts/{id}/start": artifact("start", "Save the files that the agent started from"),
    "/runner/attempts/{id}/checkpoint": {
      ...fetching("checkpoint"),
      ...artifact("checkpoint", "Save the workspace, to go on from"),
    },
    "/runner/attempts/{id}/logs": { ...fetching("logs"), ...artifact("logs", "Save the agent's ASSAY_LOGS") },
    "/runner/attempts/{id}/reproduction": {
      ...fetching("reproduction"),
      ...artifact("reproduction", "Save what reproduce.sh left"),
    },
    "/runner/attempts/{id}/secrets": {
      get: signed(
        "fetch-secrets",
        "The lab's secrets that the run was granted",
        onAttempt,
        attemptSecretsSchema,
      ),
    },
    "/runner/attempts/{id}/allowance": {
      post: signed(
        "draw-allowance",
        "Set part of the run's budget aside, or settle it",
        onAttempt,
        allowanceSchema,
        jsonBody(allowanceRequestSchema),
      ),
    },
    "/runner/attempts/{id}/key": {
      get: signed("fetch-key", "A secret that signs for this attempt only", onAttempt, attemptKeySchema),
    },
    "/runner/attempts/{id}/dossier": {
      get: signed("fetch-dossier", "What an inspector is shown of a run", onAttempt, dossierSchema),
    },
    "/runner/attempts/{id}/judges": {
      get: signed("fetch-judges", "The prices and keys of the task's judges", onAttempt, judgesAccessSchema),
    },
    "/runner/attempts/{id}/judge-allowance": {
      post: signed(
        "draw-judge-allowance",
        "Set part of the run's budget for judging aside, or settle it",
        onAttempt,
        allowanceSchema,
        jsonBody(judgeAllowanceRequestSchema),
      ),
    },
    "/runner/attempts/{id}/findings": {
      post: signed(
        "fetch-findings",
        "A page of what the run's attempts have found, of one kind, oldest first",
        onAttempt,
        findingsPageSchema,
        jsonBody(findingsRequestSchema),
      ),
    },
    "/runner/attempts/{id}/trajectory": {
      get: signed(
        "fetch-known-replies",
        "Digests of the model replies that earlier attempts recorded",
        onAttempt,
        knownRepliesSchema,
      ),
      post: signed(
        "add-steps",
        "Add steps to the run's trajectory",
        onAttempt,
        trajectoryReceiptSchema,
        jsonBody(trajectoryBatchSchema),
      ),
    },
    "/runner/poll": {
      post: signed(
        "poll",
        "A runner that cannot be reached fetches its messages",
        request,
        pollReplySchema,
        jsonBody(pollRequestSchema),
      ),
    },
  };
}
