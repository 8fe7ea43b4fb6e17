import { AsyncLocalStorage } from "node:async_hooks";
import { format, stripVTControlCharacters } from "node:util";
import { type DestinationStream, type Logger, pino, stdSerializers } from "pino";
import type { Closers } from "./closers";

/** The request that is being answered. Every line that is logged meanwhile names it. */
export const currentRequest = new AsyncLocalStorage<{ requestId: string }>();

/** An invitation's address and a reviewer's link are credentials, as are the queries of sign-in links. */
const withoutTokens = (path: unknown) =>
  String(path)
    .replace(/\?.*/s, "")
    .replace(/(?<!^\/api\/.*)(\/(?:invitations|reviewers)\/+)[^/]+/gi, "$1[token]")
    .slice(0, 500);

/** A failed query's message ends with its values, which may be anything that users store. */
const VALUES = /\nparams: [^]+/;

function withoutValues(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const shown = stdSerializers.err(error);
  for (let cause: unknown = error, depth = 0; cause instanceof Error && depth < 10; depth++) {
    const values = VALUES.exec(cause.message)?.[0];
    if (values) {
      shown.message = shown.message.replaceAll(values, "");
      shown.stack = shown.stack.replaceAll(values, "");
    }
    cause = cause.cause;
  }
  return { ...shown, params: undefined, parameters: undefined };
}

export type PortalLog = Logger & { tally: { errors: number } };

export function createLog(level: string, destination: DestinationStream = process.stderr): PortalLog {
  const tally = { errors: 0 };
  const log = pino(
    {
      level,
      base: null,
      mixin(_, severity) {
        if (severity >= pino.levels.values.error!) tally.errors++;
        return { ...currentRequest.getStore() };
      },
      serializers: {
        err: withoutValues,
        path: withoutTokens,
        msg: (text) => String(text).replace(VALUES, ""),
      },
    },
    destination,
  );
  return Object.assign(log, { tally });
}

/** Next prints what a page throws, over many lines and in colour. */
export function logConsole(log: Logger, closers: Closers): void {
  for (const level of ["warn", "error"] as const) {
    const print = console[level].bind(console);
    console[level] = (...parts: unknown[]) => {
      const err = parts.find((part) => part instanceof Error);
      if (err) log[level]({ err }, "A page or a library met an error");
      else log[level](stripVTControlCharacters(format(...parts)).trim());
    };
    closers.add(() => (console[level] = print));
  }
}
