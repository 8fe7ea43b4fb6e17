"use client";

import { useState, type ReactNode } from "react";
import type { Page } from "@/lib/contracts/api/shared";
import { inertText } from "../../ui/inert-text";
import { StateLink } from "../../ui/state-link";
import { useReply } from "../../ui/use-reply";

export const TREE_PAGE = 200;

export interface TreeItem {
  name: string;
  /** A short note at the end of its row. */
  note: ReactNode;
  /** Only for a folder: whether it starts open. */
  open?: boolean;
}

interface Props {
  list(this: void, path: string, offset: number, signal: AbortSignal): Promise<Page<TreeItem>>;
  selected: string | null;
  /** What to say if the root holds nothing. */
  empty: string;
}

const ROW = "flex w-full items-baseline gap-1.5 rounded px-1.5 py-1 text-left hover:bg-well";

/** Each folder is fetched when it is opened, a page at a time. */
export function FileTree(props: Props) {
  return (
    <nav aria-label="Files" className="card max-h-72 overflow-auto p-1.5 text-[0.8125rem] lg:max-h-[75vh]">
      <ul>
        <Rows {...props} folder="" offset={0} />
      </ul>
    </nav>
  );
}

function Rows({ folder, offset, ...tree }: Props & { folder: string; offset: number }) {
  const { reply, trouble } = useReply((signal) => tree.list(folder, offset, signal));
  const [more, setMore] = useState(false);
  const say = (words: string) => <li className="px-1.5 py-1 text-muted">{words}</li>;
  if (!reply) {
    const first = folder === "" && offset === 0;
    return say(
      trouble ?? (first ? "Opening… A large archive can take a minute the first time." : "Opening…"),
    );
  }
  if (reply.items.length === 0) return say(folder === "" ? tree.empty : "Empty");

  return (
    <>
      {reply.items.map((item) => {
        const path = folder === "" ? item.name : `${folder}/${item.name}`;
        return item.open !== undefined ? (
          <Folder key={`${path}/`} {...tree} path={path} item={item} />
        ) : (
          <li key={path}>
            <StateLink
              change={{ path, line: null }}
              step
              reveals="viewer"
              aria-current={path === tree.selected || undefined}
              className={`${ROW} pl-6 aria-[current]:bg-tint aria-[current]:font-semibold`}
            >
              <Label item={item} />
            </StateLink>
          </li>
        );
      })}
      {reply.nextOffset !== null &&
        (more ? (
          <Rows {...tree} folder={folder} offset={reply.nextOffset} />
        ) : (
          <li>
            <button type="button" onClick={() => setMore(true)} className={`${ROW} pl-6 text-accent`}>
              Show more
            </button>
          </li>
        ))}
    </>
  );
}

function Folder({ path, item, ...tree }: Props & { path: string; item: TreeItem }) {
  const [open, setOpen] = useState(item.open || (tree.selected?.startsWith(`${path}/`) ?? false));
  return (
    <li>
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)} className={ROW}>
        <svg
          aria-hidden
          viewBox="0 0 12 12"
          className={`size-3 shrink-0 self-center fill-none stroke-muted ${open ? "" : "-rotate-90"}`}
        >
          <path d="M2 4l4 4 4-4" strokeWidth="1.6" />
        </svg>
        <Label item={item} />
      </button>
      {open && (
        <ul className="ml-3 border-l border-line">
          <Rows {...tree} folder={path} offset={0} />
        </ul>
      )}
    </li>
  );
}

function Label({ item }: { item: TreeItem }) {
  const name = inertText(item.name);
  return (
    <>
      <bdi dir="ltr" title={name} className="min-w-12 flex-1 truncate font-mono">
        {name}
      </bdi>{" "}
      <span className="shrink-0 text-xs font-normal text-muted">{item.note}</span>
    </>
  );
}
