import { expect } from "vitest";
import { agentArchive } from "./fixtures";

/** Someone who calls the API with these headers. Each reply is `{ status, body, headers }`. */
export function caller(url, own = {}) {
  async function send(method, path, { json, body, headers } = {}) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      body: json === undefined ? body : JSON.stringify(json),
      headers: { ...own, ...headers },
      duplex: "half",
    });
    const isJson = /json/.test(response.headers.get("content-type"));
    const reply = isJson ? await response.json() : Buffer.from(await response.arrayBuffer());
    return { status: response.status, body: reply, headers: response.headers };
  }
  const submit = (archive = agentArchive(), query = {}, headers = {}) =>
    send("POST", `/submissions?${new URLSearchParams({ benchmark: "bench", ...query })}`, {
      body: archive,
      headers,
    });

  return {
    headers: own,
    send,
    submit,
    get: (path) => send("GET", path),
    post: (path, json) => send("POST", path, { json }),
    put: (path, json) => send("PUT", path, { json }),
    patch: (path, json) => send("PATCH", path, { json }),
    delete: (path) => send("DELETE", path),
    read: (path) => ok(send("GET", path)),
  };
}

/** The body of a reply that must be a success. */
export async function ok(pending) {
  const { status, body } = await pending;
  expect(status, JSON.stringify(body)).toBeLessThan(300);
  return body;
}

export const refused = (status, detail = /./) => ({
  status,
  body: { status, detail: expect.stringMatching(detail) },
});
