import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { createImport } from "@/lib/services/imports/create";
import { listImports } from "@/lib/services/imports/list";

export const GET = serve(endpoints.listImports, ({ ctx, actor, query }) => listImports(ctx, actor, query));

export const POST = serve(endpoints.createImport, ({ ctx, actor, body }) => createImport(ctx, actor, body));
