import { claimStore } from "@/lib/services/storage/owner";
import { currentPortal } from "@/lib/services/portal";
import { maintainers } from "./statuses";

async function collecting() {
  await claimStore(currentPortal().ctx);
  return ["/storage/collect", { json: { dryRun: true } }];
}

export const storageCases = [
  ["getStorage", () => ["/storage"], maintainers()],
  ["changeRetention", () => ["/storage", { json: { days: { logs: 30 } } }], maintainers()],
  ["collectStorage", collecting, maintainers()],
];
