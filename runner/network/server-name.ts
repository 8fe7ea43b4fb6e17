import { Duplex, Transform } from "node:stream";
import { createSecureContext, TLSSocket } from "node:tls";

const HANDSHAKE = 0x16;
const MAX_GREETING_BYTES = 64 * 1024;

/** It only reads. A greeting that it found too old would be turned down before its name was seen. */
const secureContext = createSecureContext({ minVersion: "TLSv1", ciphers: "ALL@SECLEVEL=0" });

/**
 * Passes a tunnel's bytes on, once `whyNot` has accepted the host that its TLS greeting names. Many sites share
 * an address, and it is this name that chooses among them. Node's own TLS server reads the greeting.
 */
export function checkingServerName(whyNot: (name: string) => Error | null): Transform {
  let held: Buffer[] | null = [];
  let reader: Duplex | undefined;
  const decide = (name: string | null) => {
    if (!held) return;
    const greeting = Buffer.concat(held);
    held = null;
    setImmediate(() => reader?.destroy());
    const refusal = name === null ? null : whyNot(name);
    if (refusal) gate.destroy(refusal);
    else gate.push(greeting);
  };
  const openReader = () => {
    // It answers, with an alert, only if the greeting names no host.
    const wire = new Duplex({ read: () => undefined, write: () => decide(null) });
    new TLSSocket(wire, { isServer: true, secureContext, SNICallback: decide }).on("error", () =>
      decide(null),
    );
    return wire;
  };
  const gate: Transform = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      if (!held) return done(null, chunk);
      held.push(chunk);
      if (held[0]?.[0] !== HANDSHAKE) decide(null);
      else if (held.reduce((sum, { length }) => sum + length, 0) > MAX_GREETING_BYTES) {
        return done(new Error("The TLS greeting is too long."));
      } else (reader ??= openReader()).push(chunk);
      done();
    },
    destroy(error, done) {
      held = null;
      reader?.destroy();
      done(error);
    },
  });
  return gate;
}
