import { useState } from "react";
import type { NodeView } from "@/lib/contracts/api/run-rubrics";
import { api } from "../ui/api";
import { usePoll } from "../ui/use-poll";

const AGAIN_MS = 1000;

/** A run's nodes, read again whenever its revision changes. The requirements never do, and are read once. */
export function useNodes(id: string, revision: string) {
  const [read, setRead] = useState<{ revision: string; nodes: NodeView[] } | null>(null);
  const trouble = usePoll(read?.revision !== revision, async (signal) => {
    const query = { requirements: read === null };
    const { nodes } = await api("GET /runs/{id}/rubric/nodes", { params: { id }, query, signal });
    const worded = nodes.map((node, at) => ({ ...node, requirement: (read?.nodes[at] ?? node).requirement }));
    setRead({ revision, nodes: worded });
    // Only if the revision changed again meanwhile is there a next step.
    return AGAIN_MS;
  });
  return { nodes: read?.nodes ?? null, trouble };
}
