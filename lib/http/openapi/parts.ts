import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { ARCHIVE, type FileKind } from "@/lib/contracts/api/endpoint";

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** It means the same, and some tools, Schemathesis among them, misread `prefixItems`. */
function pairAsList(schema: JsonSchema): void {
  const [first, ...others] = schema.prefixItems ?? [];
  if (!first || schema.items !== false || !others.every((other) => isDeepStrictEqual(other, first))) return;
  schema.items = first;
  delete schema.prefixItems;
}

export function toJson(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const json = z.toJSONSchema(schema, {
    io,
    override: ({ jsonSchema }) => {
      pairAsList(jsonSchema);
      // A reply may gain keys in a later release.
      if (io === "output" && jsonSchema.additionalProperties === false)
        delete jsonSchema.additionalProperties;
    },
  });
  delete json.$schema;
  return json;
}

export const BINARY = { type: "string", format: "binary" };
export const fileContent = ({ mediaType }: FileKind) => ({
  [mediaType]: { schema: mediaType === "application/json" ? { type: "object" } : BINARY },
});
export const ARCHIVE_BODY = { required: true, content: { "application/octet-stream": { schema: BINARY } } };
export const jsonContent = (schema: z.ZodType, io: "input" | "output") => ({
  "application/json": { schema: toJson(schema, io) },
});
export const jsonBody = (schema: z.ZodType) => ({ required: true, content: jsonContent(schema, "input") });
export const textParameter = (name: string, where: string, required = true) => ({
  name,
  in: where,
  required,
  schema: { type: "string" },
});

const PROBLEM = { $ref: "#/components/responses/Problem" };

export function responses(schema: z.ZodType | undefined, status = 200, file = ARCHIVE) {
  return {
    [status]: { description: "Success", content: schema ? jsonContent(schema, "output") : fileContent(file) },
    // Node sends it before any code of ours has seen the request.
    431: { description: "The address and headers are over 16 KiB. This reply has no body" },
    default: PROBLEM,
  };
}

export function parameters(schema: z.ZodObject | undefined, where: "path" | "query", optional = false) {
  const { properties = {}, required = [] } = schema ? toJson(schema, "input") : {};
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: where,
    required: !optional && required.includes(name),
    schema,
  }));
}
