import { useRef, useState } from "react";
import { ApiError } from "@/lib/client/api";
import { formatBytes } from "@/lib/contracts/amounts";
import type { DraftView } from "@/lib/contracts/api/drafts";
import { MAX_EDITED_BYTES } from "@/lib/contracts/draft-limits";
import { api, describeFailure } from "../ui/api";
import { Button } from "../ui/button";
import { Failure } from "../ui/notice";
import { TextLine, VERBATIM } from "./inputs";
import type { Edits } from "./use-edits";

const base64Of = (file: File) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });

interface Props {
  draft: DraftView;
  edits: Edits;
  onAdded: (path: string) => void;
}

export function AddFile({ draft, edits, onAdded }: Props) {
  const chooser = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState("");
  const [error, setError] = useState<string | null>(null);
  const path = typed
    .trim()
    .replaceAll("\\", "/")
    .replace(/^(\.?\/)+/, "");

  /** `add` resolves to the path to show. */
  function attempt(add: () => Promise<string>) {
    setError(null);
    add().then(
      (path) => {
        setTyped("");
        onAdded(path);
      },
      (error) => setError(describeFailure(error)),
    );
  }

  async function open() {
    if (!path || path.endsWith("/")) throw new Error("Give the file’s path, such as tests/grade.py.");
    if (edits.files.some((edit) => edit.path === path)) return path;
    try {
      // The list may not hold every file.
      await api("GET /task-drafts/{id}/file", { params: { id: draft.id }, query: { path } });
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
      edits.editFile(path, { path, text: "" });
    }
    return path;
  }

  async function upload(file: File) {
    if (file.size > MAX_EDITED_BYTES) {
      throw new Error(
        `${file.name} is ${formatBytes(file.size)}, over the ${formatBytes(MAX_EDITED_BYTES)} of a file that is added here. Put it in the task’s folder, and replace all the files with that.`,
      );
    }
    const to = !path || path.endsWith("/") ? `${path || "environment/"}${file.name}` : path;
    edits.editFile(to, { path: to, base64: await base64Of(file) });
    return to;
  }

  return (
    <form
      className="space-y-2"
      onSubmit={(event) => {
        event.preventDefault();
        attempt(open);
      }}
    >
      <TextLine
        label="Add a file"
        placeholder="tests/grade.py"
        {...VERBATIM}
        value={typed}
        onChange={setTyped}
      />
      <div className="flex flex-wrap gap-2">
        <Button small type="submit">
          Write it here
        </Button>
        <Button small onClick={() => chooser.current?.click()}>
          Upload it
        </Button>
      </div>
      <p className="text-xs text-muted">
        With no path, an upload goes in environment/, where the agent sees it.
      </p>
      <input
        ref={chooser}
        type="file"
        hidden
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) attempt(() => upload(file));
          target.value = "";
        }}
      />
      <Failure message={error} />
    </form>
  );
}
