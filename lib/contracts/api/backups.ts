import type { Endpoint } from "./endpoint";

export const backupEndpoints = {
  createBackup: {
    method: "POST",
    path: "/backups",
    summary:
      "A backup of the whole installation, streamed as it is made. `assay restore --check` says if it is whole",
    access: "maintainer",
    file: { mediaType: "application/x-tar" },
  },
} as const satisfies Record<string, Endpoint>;
