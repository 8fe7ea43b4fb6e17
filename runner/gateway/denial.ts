const TYPES: Record<number, string> = {
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
};

/** The gateway's own refusal of a call. */
export class Denial extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }

  /** In a shape that the clients of both providers read. */
  get body() {
    const type = TYPES[this.status] ?? (this.status >= 500 ? "api_error" : "invalid_request_error");
    return { type: "error", error: { type, code: this.code, param: null, message: this.message } };
  }
}

export const invalid = (message: string) => new Denial(400, "invalid_request", message);

export const unmetered = (what: string) =>
  new Denial(400, "not_metered", `The gateway does not pass on ${what}, as it cannot bound the cost.`);
