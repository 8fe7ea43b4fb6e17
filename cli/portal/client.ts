import { ApiError, createApi, type Api } from "@/lib/client/api";
import { formatBytes } from "@/lib/contracts/amounts";
import { hasCode, messageOf, Refusal } from "@/lib/contracts/errors";
import { stillWorking } from "../terminal/progress";
import type { Credential } from "./connect";

const TIMEOUT_SEC = 30;

/** No whole answer came, and asking again may bring one. */
export class Unreachable extends Refusal {
  constructor(url: string, reason: string, cause: unknown) {
    super(
      "unavailable",
      `Cannot reach ${url}: ${reason}. Check the address, and that the portal is running.`,
      {
        cause,
      },
    );
  }
}

/** The API, with failures that say what to do about them at a command line. */
export function createClient(url: string, credential: Credential | null): Api {
  const api = createApi({ url, token: credential?.token });
  return async (route, input) => {
    // An upload takes as long as the line needs; fetch itself gives up on one that stalls.
    const isUpload =
      "archive" in input || /^POST \/imports|\/push|\/task-drafts\/{id}\/(archive|check)/.test(route);
    const signal =
      isUpload || route === "POST /backups" ? undefined : AbortSignal.timeout(TIMEOUT_SEC * 1000);
    try {
      const reply = api(route, { ...input, signal });
      return await (signal ? reply : stillWorking(doing(input), reply));
    } catch (error) {
      throw error instanceof ApiError ? explainAnswer(error, url, credential) : explainSilence(error, url);
    }
  };
}

const doing = (input: object) =>
  "archive" in input && input.archive instanceof Blob
    ? `Sending ${formatBytes(input.archive.size)}`
    : "Waiting for the portal";

function explainAnswer(error: ApiError, url: string, credential: Credential | null): ApiError {
  const { status, code, message } = error;
  const advise = (advice: string) => new ApiError(status, `${message} ${advice}`, code);
  if (code === null) return advise(`Check that ${url} is the portal's address, and that it is running.`);
  if (status === 401 && credential)
    return advise(`It came from ${credential.source}. Create a new one on your lab's page at ${url}.`);
  if (status === 404 && !credential)
    return advise(`No token was sent, so only what is public shows. For more, run \`assay login ${url}\`.`);
  return error;
}

function explainSilence(error: unknown, url: string): unknown {
  if (!(error instanceof Error)) return error;
  if (error.name === "TimeoutError")
    return new Unreachable(url, `no answer in ${TIMEOUT_SEC} seconds`, error);
  if (error.name === "SyntaxError") return new Unreachable(url, "its answer was not valid JSON", error);
  if (error.message === "terminated") return new Unreachable(url, "the connection dropped", error);
  if (error.message !== "fetch failed") return error;

  const { cause } = error;
  const reason = messageOf(error);
  const lasting = (message: string) => new Refusal("unavailable", message, { cause });
  if (reason === "unexpected redirect")
    return lasting(`${url} redirects, and redirects are not followed. Use the address that it leads to.`);
  if (reason === "bad port")
    return lasting(`Cannot reach ${url}: web clients refuse that port. Use another.`);
  if (cause instanceof Error && cause.name === "NotReadableError")
    return lasting("The archive changed while it was being sent. Submit it again.");
  if (/certificate/i.test(reason)) {
    return lasting(
      `The certificate of ${url} is not trusted: ${reason}. For a private authority, set NODE_EXTRA_CA_CERTS.`,
    );
  }
  if (hasCode(cause, "ERR_SSL_WRONG_VERSION_NUMBER", "ERR_SSL_PACKET_LENGTH_TOO_LONG"))
    return lasting(`${url} does not speak HTTPS. Check the port, or use http://.`);
  if (hasCode(cause, "ECONNREFUSED")) return new Unreachable(url, "the connection was refused", error);
  if (hasCode(cause, "ENOTFOUND", "EAI_AGAIN")) return new Unreachable(url, "the host was not found", error);
  if (hasCode(cause, "ECONNRESET", "EPIPE", "UND_ERR_SOCKET"))
    return new Unreachable(url, "the connection dropped", error);
  return new Unreachable(url, reason, error);
}
