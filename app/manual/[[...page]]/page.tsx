import { ManualPage } from "@/components/manual/manual-page";
import { orNotFound, publicPage } from "@/lib/http/page";
import { getManualPage } from "@/lib/services/manual/get";

export default async function Manual({ params }: { params: Promise<{ page?: string[] }> }) {
  const name = (await params).page?.join("/") ?? "";
  const { ctx } = await publicPage();
  return <ManualPage name={name} markdown={await orNotFound(getManualPage(ctx, name))} />;
}
