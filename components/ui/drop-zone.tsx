"use client";

import { useRef, useState, type ChangeEvent, type ComponentProps } from "react";
import { Button } from "./button";

/** Only a drop has entries, and only through them can a dropped folder be opened. */
export interface Picked {
  entries: FileSystemEntry[];
  files: File[];
}

interface Props {
  label: string;
  prompt: string;
  /** Below the prompt. */
  about?: string;
  chosen: { name: string; about: string } | null;
  fileButton: string;
  fileInput: Pick<ComponentProps<"input">, "accept" | "multiple">;
  onPick: (picked: Picked) => void;
}

const CHECKED_FIRST = "It is checked first. Nothing is stored until you confirm.";

export function DropZone({
  label,
  prompt,
  about = CHECKED_FIRST,
  chosen,
  fileButton,
  fileInput,
  onPick,
}: Props) {
  const filesInput = useRef<HTMLInputElement>(null);
  const folderInput = useRef<HTMLInputElement>(null);
  const [over, setOver] = useState(false);

  function take({ target }: ChangeEvent<HTMLInputElement>) {
    onPick({ entries: [], files: [...(target.files ?? [])] });
    // So that choosing the same file again, once mended, is a change too.
    target.value = "";
  }

  return (
    <div
      role="group"
      aria-label={label}
      className={`flex flex-col gap-3 rounded-lg border-2 border-dashed px-4 text-center ${chosen ? "py-5" : "py-10"} ${over ? "border-accent bg-tint" : "border-edge/50 bg-card"}`}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        const { items, files } = event.dataTransfer;
        onPick({ entries: [...items].flatMap((item) => item.webkitGetAsEntry() ?? []), files: [...files] });
      }}
    >
      <div>
        <p className="font-medium">{chosen ? chosen.name : prompt}</p>
        <p className="text-sm text-muted">{chosen ? chosen.about : about}</p>
      </div>
      <div className="flex flex-wrap justify-center gap-2">
        <Button onClick={() => folderInput.current?.click()}>Choose a folder</Button>
        <Button onClick={() => filesInput.current?.click()}>{fileButton}</Button>
      </div>
      <input ref={folderInput} type="file" hidden onChange={take} {...{ webkitdirectory: "" }} />
      <input ref={filesInput} type="file" hidden onChange={take} {...fileInput} />
    </div>
  );
}
