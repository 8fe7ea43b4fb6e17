import { z } from "zod";
import { ARCHIVE, type FileKind } from "@/lib/contracts/api/endpoint";
import { API_ROOT, endpoints, type Endpoint } from "@/lib/contracts/api/endpoints";
import { doneSchema, problemSchema } from "@/lib/contracts/api/shared";
import { agentReferenceSchema } from "@/lib/contracts/api/submitting";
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
  portalMessageSchema,
  RUNNER_HEADER,
  runnerEventSchema,
} from "@/lib/contracts/protocol";
import { labelSchema, offerReplySchema } from "@/lib/contracts/resume";
import { attemptKeySchema } from "@/lib/contracts/scheduler";
import { attemptSecretsSchema } from "@/lib/contracts/secrets";
import { BODY_DIGEST_HEADER } from "@/lib/formats/signature";

type JsonSchema = z.core.JSONSchema.JSONSchema;

function toJson(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const json = z.toJSONSchema(schema, {
    io,
    // A reply may gain keys in a later release.
    override: ({ jsonSchema }) => {
      if (io === "output" && jsonSchema.additionalProperties === false)
        delete jsonSchema.additionalProperties;
    },
  });
  delete json.$schema;
  return json;
}

const BINARY = { type: "string", format: "binary" };
const fileContent = ({ mediaType }: FileKind) => ({ [mediaType]: { schema: BINARY } });
const ARCHIVE_BODY = { required: true, content: { "application/octet-stream": { schema: BINARY } } };
const jsonContent = (schema: z.ZodType, io: "input" | "output") => ({
  "application/json": { schema: toJson(schema, io) },
});
const jsonBody = (schema: z.ZodType) => ({ required: true, content: jsonContent(schema, "input") });
const text = (name: string, where: string, required = true) => ({
  name,
  in: where,
  required,
  schema: { type: "string" },
});

function responses(schema: z.ZodType | undefined, status = 200, file = ARCHIVE) {
  return {
    [status]: { description: "Success", content: schema ? jsonContent(schema, "output") : fileContent(file) },
    default: { $ref: "#/components/responses/Problem" },
  };
}

function parameters(schema: z.ZodObject | undefined, where: "path" | "query", optional = false) {
  const { properties = {}, required = [] } = schema ? toJson(schema, "input") : {};
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: where,
    required: !optional && required.includes(name),
    schema,
  }));
}

function uploadBody(options: z.ZodObject | undefined) {
  const properties = { ...(options && toJson(options, "input").properties), agent: BINARY };
  return {
    required: true,
    description: "`benchmark` is required, in the query or as a field of the form.",
    content: {
      "application/octet-stream": { schema: BINARY },
      ...jsonContent(agentReferenceSchema, "input"),
      "multipart/form-data": { schema: { type: "object", properties, required: ["agent"] } },
    },
  };
}

function operation(operationId: string, endpoint: Endpoint) {
  const { summary, access, params, query, body, upload, archive, response, status, file } = endpoint;
  return {
    operationId,
    summary,
    tags: [access],
    security: access === "public" ? [{}, { token: [] }] : [{ token: [] }],
    parameters: [
      ...parameters(params, "path"),
      ...parameters(query, "query", upload),
      ...(endpoint === endpoints.createSubmission ? [text("Idempotency-Key", "header", false)] : []),
    ],
    requestBody: upload ? uploadBody(query) : archive ? ARCHIVE_BODY : body && jsonBody(body),
    responses: responses(response, status, file),
  };
}

const SIGNATURE = ["webhook-id", "webhook-timestamp", "webhook-signature"].map((name) =>
  text(name, "header"),
);

function runnerPaths() {
  const event = [...SIGNATURE, text(RUNNER_HEADER, "header"), text(ATTEMPT_HEADER, "header", false)];
  const request = [...event, text(BODY_DIGEST_HEADER, "header")];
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
  const onAttempt = [...request, text("id", "path")];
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

export function openApiDocument(publicUrl: string) {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const [name, endpoint] of Object.entries<Endpoint>(endpoints)) {
    (paths[endpoint.path] ??= {})[endpoint.method.toLowerCase()] = operation(name, endpoint);
  }
  return {
    openapi: "3.1.0",
    info: { title: "Assay", version: "1", license: { name: "Apache-2.0", identifier: "Apache-2.0" } },
    servers: [{ url: publicUrl + API_ROOT }],
    paths: { ...paths, ...runnerPaths() },
    webhooks: {
      toRunner: {
        post: {
          summary: "The portal requests or cancels a run",
          parameters: SIGNATURE,
          requestBody: jsonBody(portalMessageSchema),
          responses: { 202: { description: "Accepted" }, 200: { description: "Seen before" } },
        },
      },
    },
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: {
        Problem: {
          description: "A refusal or a failure",
          content: { "application/problem+json": { schema: toJson(problemSchema, "output") } },
        },
      },
    },
  };
}
