"use client";

import { useSearchParams } from "next/navigation";
import { useEffect, useMemo, useState } from "react";
import { counted, formatCount } from "@/lib/contracts/amounts";
import type { NodeView, RunRubric } from "@/lib/contracts/api/run-rubrics";
import type { Unit } from "@/lib/contracts/published";
import { DownloadLink } from "../run/download-link";
import { Button } from "../ui/button";
import { Empty, Failure } from "../ui/notice";
import type { QueryChange } from "../ui/query-change";
import { addressNow } from "../ui/use-address";
import { changeAddress } from "../ui/use-refresh";
import { FilterFields } from "./filter-fields";
import { NodePanel } from "./node-panel";
import { ancestorsOf, filterNodes, type Filters, treeRows } from "./rows";
import { RubricTree } from "./tree";
import { useNodes } from "./use-nodes";

interface Props {
  run: string;
  rubric: RunRubric;
  unit: Unit;
}

/** A rubric of up to this many nodes opens whole. */
const FEW_NODES = 40;

export function Explorer(props: Props) {
  const { nodes, trouble } = useNodes(props.run, props.rubric.revision);
  return (
    <>
      <Failure message={trouble} />
      {nodes ? <Panes {...props} nodes={nodes} /> : <Empty>Reading the rubric…</Empty>}
    </>
  );
}

const opening = (path: string) => new Map(ancestorsOf(path).map((ancestor) => [ancestor, true]));

const record = (change: QueryChange) => changeAddress(addressNow(change));

function Panes({ run, rubric, unit, nodes }: Props & { nodes: NodeView[] }) {
  const search = useSearchParams();
  const given = (name: string) => search.get(name) ?? "";
  // The address follows these, and not the reverse: it changes a moment later, which a field being typed in cannot bear.
  const [filters, setFilters] = useState<Filters>({
    show: given("show"),
    type: given("type"),
    q: given("q"),
  });
  const [chosen, setChosen] = useState(given("node"));

  const [linked] = useState(chosen !== "");
  useEffect(() => {
    if (linked) document.getElementById("chosen")?.scrollIntoView({ block: "center" });
  }, [linked]);

  const kept = useMemo(() => filterNodes(nodes, filters), [nodes, filters]);
  const opensWhole = (listed: NodeView[]) => listed !== nodes || nodes.length <= FEW_NODES;
  const [folds, setFolds] = useState(() => ({ all: opensWhole(kept), but: opening(chosen) }));
  const rows = useMemo(() => treeRows(kept, (path) => folds.but.get(path) ?? folds.all), [kept, folds]);
  const node = nodes.find(({ path }) => path === chosen);
  const { total } = rubric.leaves;

  function filter(change: Partial<Filters>) {
    const next = { ...filters, ...change };
    setFilters(next);
    setFolds({ all: opensWhole(filterNodes(nodes, next)), but: opening(chosen) });
    record({ show: next.show || null, type: next.type || null, q: next.q || null });
  }
  function choose(path: string) {
    setChosen(path);
    record({ node: path });
  }

  return (
    <>
      <FilterFields rubric={rubric} filters={filters} onChange={filter} />
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,7fr)_minmax(0,5fr)]">
        <div className="space-y-2">
          {rows.length > 0 ? (
            <RubricTree
              key={JSON.stringify(filters)}
              rows={rows}
              unit={unit}
              chosen={chosen}
              onChoose={choose}
              onFold={(path, open) => setFolds({ ...folds, but: new Map(folds.but).set(path, open) })}
            />
          ) : (
            <Empty>No leaf passes these filters.</Empty>
          )}
          <div className="flex flex-wrap items-center gap-2">
            <p role="status" className="mr-auto text-sm text-muted">
              {kept !== nodes && `${formatCount(kept.filter(({ leaf }) => leaf).length)} of `}
              {counted(total, "leaf", "leaves")}
            </p>
            <Button small onClick={() => setFolds({ all: true, but: new Map() })}>
              Open all
            </Button>
            <Button small onClick={() => setFolds({ all: false, but: new Map() })}>
              Close all
            </Button>
            <DownloadLink run={run} part="rubric/download">
              Download
            </DownloadLink>
          </div>
        </div>
        <div id="chosen">
          {node ? (
            <NodePanel key={chosen} run={run} rubric={rubric} nodes={nodes} node={node} unit={unit} />
          ) : (
            <Empty>
              {chosen ? "The rubric has no node at this address." : "Choose a leaf to see how it was judged."}
            </Empty>
          )}
        </div>
      </div>
    </>
  );
}
