import type { IncomingMessage } from "node:http";
import { MB } from "@/lib/contracts/amounts";
import { modelNameOf, type PricedModel } from "@/lib/contracts/models";
import { Denial } from "./denial";
import { LIMITS } from "./limits";

const tooLarge = () =>
  new Denial(413, "request_too_large", `A request may be at most ${LIMITS.requestBytes / MB} MB.`);

/** `admit` is told of each piece before it is kept, and may throw. */
export function readBody(request: IncomingMessage, admit: (bytes: number) => void): Promise<Buffer> {
  if ((request.headers["content-encoding"] ?? "identity") !== "identity") {
    throw new Denial(415, "compressed", "Send the request without compression.");
  }
  if (Number(request.headers["content-length"]) > LIMITS.requestBytes) throw tooLarge();
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const keep = (chunk: Buffer) => {
      try {
        if ((bytes += chunk.length) > LIMITS.requestBytes) throw tooLarge();
        admit(chunk.length);
        chunks.push(chunk);
      } catch (error) {
        chunks.length = 0;
        request.off("data", keep);
        reject(error instanceof Error ? error : new Error(String(error)));
      }
    };
    request.on("data", keep).on("error", reject);
    request.on("end", () => resolve(Buffer.concat(chunks.splice(0))));
  });
}

export function findModel(models: PricedModel[], name: unknown): PricedModel {
  const model = models.find(({ id }) => id === name) ?? models.find(({ id }) => modelNameOf(id) === name);
  if (model) return model;
  const asked =
    typeof name === "string" ? `did not declare the model ${name.slice(0, 120)}` : "must name a model";
  const allowed = models.map(({ id }) => id).join(", ");
  throw new Denial(400, "model_not_allowed", `This agent ${asked}. It may use: ${allowed}.`);
}
