import { counted } from "@/lib/contracts/amounts";
import type { Unit } from "@/lib/contracts/published";
import { inertText } from "../ui/inert-text";
import { Meter } from "../ui/meter";
import { GradeMark } from "./grade-mark";
import type { VisibleNode } from "./rows";
import { formatPart, formatRange } from "./wording";

export const ROW_REM = 3.25;
/** A rubric may be deeper than a phone is wide. */
const MOST_INDENTS = 9;

interface Props {
  id: string;
  row: VisibleNode;
  unit: Unit;
  index: number;
  chosen: boolean;
  pointed: boolean;
  onChoose: () => void;
  onFold: () => void;
}

export function TreeRow({ id, row, unit, index, chosen, pointed, onChoose, onFold }: Props) {
  const { node, level, open, place, siblings } = row;
  const { path, requirement, weight, share, leaf } = node;
  return (
    <div
      id={id}
      role="treeitem"
      aria-level={level}
      aria-posinset={place}
      aria-setsize={siblings.count}
      aria-expanded={open ?? undefined}
      aria-selected={chosen}
      onClick={onChoose}
      style={{ top: `${index * ROW_REM}rem`, height: `${ROW_REM}rem` }}
      className={`absolute inset-x-0 flex cursor-pointer items-center border-line pr-3 text-sm -outline-offset-2 outline-accent [--indent:0.375rem] sm:[--indent:0.875rem] ${index > 0 ? "border-t" : ""} ${chosen ? "bg-tint" : "hover:bg-well"} ${pointed ? "group-focus-visible:outline-2" : ""}`}
    >
      <span
        aria-hidden
        className="flex h-full w-8 shrink-0 items-center justify-center text-muted"
        style={{ marginLeft: `calc(${Math.min(level - 1, MOST_INDENTS)} * var(--indent))` }}
        onClick={(event) => {
          if (leaf) return;
          event.stopPropagation();
          onFold();
        }}
      >
        {!leaf && (
          <svg viewBox="0 0 12 12" className={`size-3 fill-none stroke-current ${open ? "" : "-rotate-90"}`}>
            <path d="M2 4l4 4 4-4" strokeWidth="1.6" />
          </svg>
        )}
      </span>
      <span className="min-w-0 flex-1">
        <span className={`block truncate ${leaf ? "" : "font-medium"}`}>
          {requirement ? inertText(requirement.slice(0, 300)) : `Requirement ${path}`}
        </span>
        <span className="under truncate">
          {requirement && `${path} · `}
          {formatPart(share)} of the score · weight {weight} ·{" "}
          {leaf ? leaf.type : counted(node.leaves, "leaf", "leaves")}
        </span>
      </span>
      <span className="shrink-0 pl-3 text-right">
        {leaf ? <GradeMark grade={leaf.grade} /> : formatRange(node, unit)}
        {leaf?.overridden && <span className="under">overridden</span>}
        {!leaf && <Meter share={node.low} className="mt-1 ml-auto w-12" />}
      </span>
    </div>
  );
}
