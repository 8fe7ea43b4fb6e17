import type { z } from "zod";
import { API_ROOT, endpoints, type Endpoint } from "@/lib/contracts/api/endpoints";
import { problemSchema } from "@/lib/contracts/api/shared";
import { agentReferenceSchema } from "@/lib/contracts/api/submitting";
import { portalMessageSchema } from "@/lib/contracts/protocol";
import {
  ARCHIVE_BODY,
  BINARY,
  jsonBody,
  jsonContent,
  parameters,
  responses,
  textParameter,
  toJson,
} from "./parts";
import { runnerOperations, SIGNATURE } from "./runner";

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
      ...(endpoint === endpoints.createSubmission ? [textParameter("Idempotency-Key", "header", false)] : []),
    ],
    requestBody: upload ? uploadBody(query) : archive ? ARCHIVE_BODY : body && jsonBody(body),
    responses: responses(response, status, file),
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
    paths: { ...paths, ...runnerOperations() },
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
