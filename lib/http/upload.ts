import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import busboy from "busboy";
import { AGENT_REFERENCES, type AgentReference, submitOptionsSchema } from "@/lib/contracts/api/submitting";
import { AGENT_LIMITS } from "@/lib/contracts/bundle-limits";
import { isRefusal, messageOf, Refusal } from "@/lib/contracts/errors";
import { formatBytes } from "@/lib/formats/wording";
import type { AgentUpload } from "@/lib/services/submissions/receive";
import type { RequestBody } from "./body";
import { formFieldsOf, parseInput, readJson } from "./input";

const FILE_FIELD = "agent";
const MAX_REQUEST_BYTES = AGENT_LIMITS.maxUploadBytes + 64 * 1024;
const TOO_LARGE = `The upload is larger than ${formatBytes(AGENT_LIMITS.maxUploadBytes)}, the limit for an agent. Leave out data and model weights.`;

/**
 * An agent sent as the bare body or named in JSON, with its options in the query, or sent as a form. Nothing is
 * read until asked for.
 */
export function uploadOf(request: Request, body: RequestBody): AgentUpload {
  const query = [...new URL(request.url).searchParams];
  const type = request.headers.get("content-type") ?? "";
  const options = (fields: [string, string][]) =>
    parseInput(submitOptionsSchema, formFieldsOf([...query, ...fields]));

  async function* bounded() {
    body.expectAtMost(MAX_REQUEST_BYTES, TOO_LARGE);
    let size = 0;
    for await (const chunk of body) {
      if ((size += chunk.length) > MAX_REQUEST_BYTES) throw new Refusal("too-large", TOO_LARGE);
      yield chunk;
    }
  }

  if (/^application\/json\b/i.test(type))
    return { reference: async () => referenceIn(await readJson(body)), options: options([]) };
  if (!/^multipart\/form-data\b/i.test(type)) return { archive: bounded(), options: options([]) };
  const form = readForm(type, bounded());
  return { archive: form.file, options: async () => options(await form.fields()) };
}

function referenceIn(json: unknown): AgentReference {
  const [, schema] =
    Object.entries(AGENT_REFERENCES).find(([mark]) => typeof json === "object" && json && mark in json) ?? [];
  if (schema) return parseInput(schema, json);
  throw new Refusal(
    "unsupported-type",
    `Send the agent's zip or tar.gz as the body, or as the "${FILE_FIELD}" file of a form. JSON must name the agent by "ready", "git" or "image".`,
  );
}

function readForm(type: string, source: AsyncIterable<Uint8Array>) {
  const fields: [string, string][] = [];
  let file: Readable | undefined;
  let parsed: Promise<void> | undefined;

  function begin(): Promise<Readable> {
    const parser = busboy({ headers: { "content-type": type }, limits: { fields: 20, fieldSize: 1024 } });
    return new Promise((resolve, reject) => {
      const refuse = (message: string) => parser.destroy(new Refusal("invalid", message));
      parser.on("field", (name, value) => fields.push([name, value]));
      parser.on("fieldsLimit", () => refuse("The form has too many fields."));
      parser.on("file", (name, stream) => {
        // Its errors are the parser's too, and surface through `parsed`.
        stream.on("error", () => undefined);
        if (name !== FILE_FIELD || file)
          refuse(`The form must hold exactly one file, named "${FILE_FIELD}".`);
        else resolve((file = stream));
      });
      parsed = pipeline(source, parser);
      parsed.then(
        () => reject(new Refusal("invalid", `The form has no file named "${FILE_FIELD}".`)),
        reject,
      );
    });
  }

  const malformed = (cause: unknown) =>
    isRefusal(cause)
      ? cause
      : new Refusal("invalid", `The form cannot be read: ${messageOf(cause)}.`, { cause });

  return {
    file: (async function* () {
      try {
        yield* (await begin()).iterator({ destroyOnReturn: false }) as AsyncIterable<Uint8Array>;
      } catch (error) {
        throw malformed(error);
      } finally {
        file?.resume();
      }
    })(),
    async fields() {
      file?.resume();
      await parsed?.catch((error: unknown) => Promise.reject(malformed(error)));
      return fields;
    },
  };
}
