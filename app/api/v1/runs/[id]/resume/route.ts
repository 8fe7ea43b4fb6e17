import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { resumeRun } from "@/lib/services/runs/resume";

export const POST = serve(endpoints.resumeRun, ({ ctx, actor, params }) => resumeRun(ctx, actor, params.id));
