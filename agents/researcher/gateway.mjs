import { request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const TRIES = 6;

export class GatewayError extends Error {
  constructor(status, body) {
    super(`The gateway answered ${status}: ${body.slice(0, 1000)}`);
    this.outOfMoney = status === 402;
    this.contextIsFull =
      status === 413 || (status === 400 && /context.(length|size|window|limit)|too long/i.test(body));
  }
}

// Not fetch, which gives up after five minutes: the gateway holds a call for as long as its provider is in trouble.
function send(url, body, headers) {
  return new Promise((resolve, reject) => {
    const options = {
      method: body ? "POST" : "GET",
      agent: false,
      headers: {
        authorization: `Bearer ${process.env.ASSAY_GATEWAY_TOKEN}`,
        "content-type": "application/json",
        ...headers,
      },
    };
    request(url, options, (response) =>
      text(response).then((reply) => resolve({ status: response.statusCode, reply }), reject),
    )
      .on("error", reject)
      .end(body && JSON.stringify(body, wellFormed));
  });
}

/** Output that is cut short can end in half a character, which providers refuse. */
const wellFormed = (_key, value) => (typeof value === "string" ? value.toWellFormed() : value);

/** GETs, or POSTs a body. What may pass, such as a broken connection, is tried again. */
export async function callGateway(url, body, headers) {
  for (let tried = 1; ; tried++) {
    const { status, reply } = await send(url, body, headers).catch((error) => {
      if (tried === TRIES) throw error;
      return { status: 503, reply: error.message };
    });
    if (status === 200) return JSON.parse(reply);
    if (tried === TRIES || (status < 500 && status !== 429)) throw new GatewayError(status, reply);
    await sleep(2 ** tried * 500);
  }
}
