import { useEffect, useState } from "react";
import type { DraftView, FileEdit } from "@/lib/contracts/api/drafts";
import { api } from "../ui/api";
import { differing, formOf, readDetails, type FormChange } from "./task-form";

interface Unsaved {
  /** The version that the first of these changes was made to. */
  base: string;
  form: FormChange;
  files: FileEdit[];
}

const isEmpty = ({ form, files }: Unsaved) => Object.keys(form).length + files.length === 0;

/** By draft. The back button leaves the page with no chance to ask, so the changes wait here for a return. */
const kept = new Map<string, Unsaved | null>();

/** What has been changed on any tab, laid over the draft until all of it is saved as one version. */
export function useEdits(draft: DraftView, onSaved: (draft: DraftView) => void) {
  const [unsaved, setUnsaved] = useState(kept.get(draft.id) ?? null);
  useEffect(() => void kept.set(draft.id, unsaved), [draft.id, unsaved]);
  const [notices, setNotices] = useState<string[] | null>(null);
  const saved = formOf(draft.spec);
  const nothing: Unsaved = { base: draft.hash, form: {}, files: [] };
  const { base, form, files } = unsaved ?? nothing;
  const params = { id: draft.id };

  function update(change: (now: Unsaved) => Partial<Unsaved>) {
    setNotices(null);
    setUnsaved((before) => {
      const after = { ...(before ?? nothing), ...change(before ?? nothing) };
      return isEmpty(after) ? null : after;
    });
  }

  async function save(hash: string) {
    const reply = await api("PATCH /task-drafts/{id}", {
      params,
      body: { hash, files, details: readDetails(form) },
    });
    // What was typed while the request was under way stays.
    update((now) => ({
      base: reply.hash,
      form: differing(now.form, { ...saved, ...form }),
      files: now.files.filter((edit) => !files.includes(edit)),
    }));
    setNotices(reply.notices);
    onSaved(reply);
  }

  /** Whether there was a newer version to show. */
  async function catchUp() {
    const newest = await api("GET /task-drafts/{id}", { params });
    onSaved(newest);
    return newest.hash !== draft.hash;
  }

  return {
    catchUp,
    form: { ...saved, ...form },
    changed: Object.keys(form) as (keyof FormChange)[],
    files,
    dirty: unsaved !== null,
    /** Someone else has saved since these changes began. */
    overtaken: base !== draft.hash,
    /** Of the last save, until the next change. */
    notices,
    dismiss: () => setNotices(null),
    change: (change: FormChange) => update((now) => ({ form: differing({ ...now.form, ...change }, saved) })),
    /** Null takes back the change to that path. */
    editFile: (path: string, edit: FileEdit | null) =>
      update((now) => ({
        files: [...now.files.filter((each) => each.path !== path), ...(edit ? [edit] : [])],
      })),
    drop: () => setUnsaved(null),
    save: () => save(base),
    saveOver: () => save(draft.hash),
  };
}
export type Edits = ReturnType<typeof useEdits>;
