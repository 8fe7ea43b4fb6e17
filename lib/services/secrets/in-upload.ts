import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { extract } from "tar-stream";
import { Refusal } from "@/lib/contracts/errors";
import type { FrozenBundle } from "@/lib/formats/bundle";
import { quote } from "@/lib/formats/wording";
import type { Context } from "../context";
import { openSecrets } from "./stored";

/** A shorter one may be a name that a README rightly holds, such as an account's. */
const MIN_KEY_CHARS = 16;

type Key = { name: string; bytes: Buffer };

/** An agent's files are stored as they are, and can be downloaded. So they may not hold a key that the lab stores. */
export async function refuseStoredKeys(
  ctx: Context,
  labId: string,
  { archivePath }: Pick<FrozenBundle, "archivePath">,
): Promise<void> {
  const keys = [...(await openSecrets(ctx, labId))].flatMap(([name, value]) =>
    value && value.length >= MIN_KEY_CHARS ? [{ name, bytes: Buffer.from(value) }] : [],
  );
  if (keys.length === 0) return;

  const entries = extract();
  const reading = pipeline(createReadStream(archivePath), createGunzip(), entries);
  // Leaving the loop early ends the pipeline with an error that means nothing.
  reading.catch(() => undefined);
  for await (const entry of entries) {
    const { name: path, linkname } = entry.header;
    const named = keys.find(({ bytes }) => Buffer.from(`${path} ${linkname}`).includes(bytes));
    const key = named ?? (await findIn(entry as AsyncIterable<Uint8Array>, keys));
    if (!key) continue;
    throw new Refusal(
      "invalid",
      `${named ? "A file's name" : quote(path)} holds the lab's secret ${key.name}, so nothing was stored. Take it out, and list ${key.name} under secrets in agent.toml instead.`,
    );
  }
  await reading;
}

async function findIn(content: AsyncIterable<Uint8Array>, keys: Key[]): Promise<Key | undefined> {
  const overlap = Math.max(...keys.map(({ bytes }) => bytes.length));
  let window = Buffer.alloc(0);
  for await (const chunk of content) {
    window = Buffer.concat([window.subarray(-overlap), chunk]);
    const key = keys.find(({ bytes }) => window.includes(bytes));
    if (key) return key;
  }
  return undefined;
}
