import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { createBackup } from "@/lib/services/backups/create";

export const POST = serve(endpoints.createBackup, ({ ctx, actor }) => createBackup(ctx, actor));
