import { type KeyboardEvent, useEffect, useEffectEvent, useId, useRef, useState } from "react";
import type { Unit } from "@/lib/contracts/published";
import { moveFor, type VisibleNode } from "./rows";
import { ROW_REM, TreeRow } from "./tree-row";

interface Props {
  rows: VisibleNode[];
  unit: Unit;
  chosen: string;
  onChoose: (path: string) => void;
  onFold: (path: string, open: boolean) => void;
}

/** Only the rows in view, these few beyond them, and the keyboard's own are in the page. */
const IN_VIEW = 11;
const SPARE = 12;

export function RubricTree({ rows, unit, chosen, onChoose, onFold }: Props) {
  const id = useId();
  const frame = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(0);
  const [pointed, setPointed] = useState(chosen);
  const at = Math.max(
    0,
    rows.findIndex(({ node }) => node.path === pointed),
  );
  const rowPx = (element: HTMLElement) => element.scrollHeight / rows.length;

  // The row may not be in the page yet.
  function reveal(index: number) {
    const element = frame.current!;
    const top = index * rowPx(element);
    element.scrollTop = Math.min(
      top,
      Math.max(element.scrollTop, top + rowPx(element) - element.clientHeight),
    );
  }
  const revealFirst = useEffectEvent(() => reveal(at));
  useEffect(() => revealFirst(), []);

  function choose({ node, open }: VisibleNode) {
    setPointed(node.path);
    onChoose(node.path);
    // A second press on an open node closes it, so that one can be read without losing one's place.
    if (open !== null) onFold(node.path, !open || node.path !== chosen);
  }

  function onKeyDown(event: KeyboardEvent) {
    const move = event.altKey || event.ctrlKey || event.metaKey ? null : moveFor(event.key, rows, at);
    if (!move) return;
    event.preventDefault();
    event.currentTarget.scrollIntoView({ block: "nearest" });
    const row = rows[at]!;
    if (move === "choose") choose(row);
    else if ("open" in move) onFold(row.node.path, move.open);
    else {
      setPointed(rows[move.to]!.node.path);
      reveal(move.to);
    }
  }

  const first = Math.max(0, Math.min(scrolled, rows.length - IN_VIEW) - SPARE);
  const isDrawn = (index: number) => index === at || (index >= first && index < first + IN_VIEW + 2 * SPARE);
  return (
    <div
      ref={frame}
      role="tree"
      aria-label="Rubric"
      aria-activedescendant={`${id}${at}`}
      tabIndex={0}
      className="card group overflow-y-auto"
      style={{ maxHeight: `min(70vh, ${IN_VIEW * ROW_REM}rem)` }}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) =>
        setScrolled(Math.floor(currentTarget.scrollTop / rowPx(currentTarget)))
      }
    >
      <div role="none" className="relative" style={{ height: `${rows.length * ROW_REM}rem` }}>
        {rows.flatMap((row, index) =>
          isDrawn(index) ? (
            <TreeRow
              key={row.node.path}
              {...{
                row,
                unit,
                index,
                id: `${id}${index}`,
                chosen: row.node.path === chosen,
                pointed: index === at,
              }}
              onChoose={() => {
                choose(row);
                if (row.node.leaf) requestAnimationFrame(revealPanel);
              }}
              onFold={() => onFold(row.node.path, !row.open)}
            />
          ) : (
            []
          ),
        )}
      </div>
    </div>
  );
}

/** On a phone it is below the tree. */
function revealPanel() {
  const panel = document.getElementById("chosen");
  if (panel && !matchMedia("(min-width: 64rem)").matches) panel.scrollIntoView({ block: "nearest" });
}
