import { maintainers } from "./statuses";

export const backupCases = [["createBackup", () => ["/backups"], maintainers()]];
