import { formatBytes, formatCount } from "@/lib/contracts/amounts";
import { AGENT_LIMITS, isJunk } from "@/lib/contracts/bundle-limits";

export interface PickedArchive {
  name: string;
  blob: Blob;
}

interface Member {
  /** From the chosen folder, without its own name. */
  path: string;
  file: Blob;
}

const tooMuch = (what: string) =>
  new Error(`${what}. Leave out data, caches and build output, and try again.`);

export function checkCount(files: number, { maxFiles } = AGENT_LIMITS): void {
  if (files > maxFiles) throw tooMuch(`The folder has more than the limit of ${formatCount(maxFiles)} files`);
}

export function archiveOfFile(file: File, { maxUploadBytes } = AGENT_LIMITS): PickedArchive {
  if (file.size > maxUploadBytes) {
    throw tooMuch(
      `${file.name} is ${formatBytes(file.size)}, over the limit of ${formatBytes(maxUploadBytes)}`,
    );
  }
  return { name: file.name, blob: file };
}

/** Reads a piece at a time, so that the page stays alive and an oversized folder is refused early. */
export async function archiveOfFolder(
  name: string,
  all: Member[],
  limits = AGENT_LIMITS,
): Promise<PickedArchive> {
  const { maxUploadBytes, maxBytes } = limits;
  const members = all.filter(({ path }) => !isJunk(path));
  checkCount(members.length, limits);
  const bytes = members.reduce((total, { file }) => total + file.size, 0);
  if (bytes > maxBytes)
    throw tooMuch(`The folder holds ${formatBytes(bytes)}, over the limit of ${formatBytes(maxBytes)}`);

  const { Zip, ZipDeflate } = await import("fflate");
  const parts: BlobPart[] = [];
  let packed = 0;
  const zip = new Zip((error, part) => {
    if (error) throw error;
    parts.push(part);
    packed += part.length;
  });
  for (const { path, file } of members) {
    const entry = new ZipDeflate(path);
    zip.add(entry);
    const reader = file.stream().getReader();
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      entry.push(piece.value);
      if (packed > maxUploadBytes)
        throw tooMuch(`Packed, the folder is over the limit of ${formatBytes(maxUploadBytes)}`);
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  return { name, blob: new Blob(parts) };
}
