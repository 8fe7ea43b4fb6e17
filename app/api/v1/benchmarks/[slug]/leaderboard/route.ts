import { endpoints } from "@/lib/contracts/api/endpoints";
import { CheckedJson, serve } from "@/lib/http/endpoint";
import { getBoardJson } from "@/lib/services/boards/get";

export const GET = serve(
  endpoints.getBoard,
  async ({ ctx, params, query }) => new CheckedJson(await getBoardJson(ctx, params.slug, query)),
);
