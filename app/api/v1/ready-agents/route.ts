import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listReadyAgents } from "@/lib/services/agents/ready";

export const GET = serve(endpoints.listReadyAgents, async ({ ctx }) => ({
  items: await listReadyAgents(ctx),
}));
