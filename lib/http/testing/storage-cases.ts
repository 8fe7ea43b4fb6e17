import { claimStore } from "@/lib/services/storage/owner";
import { maintainers } from "./statuses";

async function collecting({ portal }) {
  await claimStore(portal.ctx);
  return ["/storage/collect", { json: { dryRun: true } }];
}

export const storageCases = [
  ["getStorage", () => ["/storage"], maintainers()],
  ["changeRetention", () => ["/storage", { json: { days: { logs: 30 } } }], maintainers()],
  ["collectStorage", collecting, maintainers()],
];
