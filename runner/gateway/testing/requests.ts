import { onTestFinished } from "vitest";
import { startRig } from "./rig";

/** The smallest request of each API, with its path. */
export const REQUESTS = {
  chat: (more = {}) => [
    "/v1/chat/completions",
    { model: "gpt-test", messages: [{ role: "user", content: "Hi" }], ...more },
  ],
  responses: (more = {}) => ["/v1/responses", { model: "gpt-test", input: "Hi", ...more }],
  messages: (more = {}) => [
    "/v1/messages",
    { model: "claude-test", max_tokens: 1000, messages: [{ role: "user", content: "Hi" }], ...more },
  ],
};
export const APIS = Object.keys(REQUESTS);

export async function rigForTest(options = {}) {
  const rig = await startRig(options);
  onTestFinished(rig.close);
  const start = (api, more = {}, init = {}) => rig.send(...REQUESTS[api](more), init);
  return {
    ...rig,
    start,
    async call(api, more = {}, init = {}) {
      const reply = await start(api, more, init);
      return { status: reply.status, headers: reply.headers, text: await reply.text() };
    },
  };
}
