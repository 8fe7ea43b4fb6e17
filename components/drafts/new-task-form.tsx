"use client";

import { useState } from "react";
import { slugSchema } from "@/lib/contracts/common";
import { slugOf } from "@/lib/contracts/slug";
import { api } from "../ui/api";
import { Button } from "../ui/button";
import { FieldLine } from "../ui/field-line";
import { SelectField } from "../ui/fields";
import { Failure } from "../ui/notice";
import { RadioCard } from "../ui/radio-card";
import { TextArea } from "../ui/text-area";
import { useAction } from "../ui/use-action";
import { useLive } from "../ui/use-live";
import { TextLine, VERBATIM } from "./inputs";
import { PaperFields } from "./paper-fields";
import { draftPath, proposalPath } from "./paths";
import { readDetails } from "./task-form";
import { useFolderZone } from "./use-folder-zone";

const STARTS = {
  form: { name: "From a small working task", about: "Then put in your own instruction, data and grader." },
  upload: { name: "From a task’s folder", about: "In Harbor’s layout, with its task.toml." },
};

interface Props {
  benchmarks: { slug: string; name: string }[];
  first: string;
  /** The lab that proposes it. Without one, it is a maintainer's draft. */
  lab?: string;
}

export function NewTaskForm({ benchmarks, first, lab }: Props) {
  const { run, busy, error } = useAction();
  const live = useLive();
  const { zone, archive } = useFolderZone(lab !== undefined);
  const [start, setStart] = useState("form");
  const [benchmark, setBenchmark] = useState(first);
  const [slug, setSlug] = useState("");
  const [note, setNote] = useState("");
  const [form, setForm] = useState({
    title: "",
    summary: "",
    license: "",
    paper: { title: "", url: "", date: "" },
  });
  const bind = (key: "title" | "summary" | "license") => ({
    value: form[key],
    onChange: (value: string) => setForm({ ...form, [key]: value }),
  });
  const suggested = slugOf(
    start === "form" ? form.title : (archive?.name.replace(/(\.tar\.gz|\.tgz|\.zip)$/i, "") ?? ""),
  );

  function send() {
    const target = { benchmark, task: slug.trim() || suggested };
    const fault = slugSchema.safeParse(target.task).error?.issues[0];
    if (fault) throw new Error(`The slug ${fault.message}.`);
    const proposal = { ...target, lab, note: note.trim() || undefined };
    if (start === "form") {
      const details = readDetails(form);
      return lab
        ? api("POST /task-proposals", { body: { ...proposal, details } })
        : api("POST /task-drafts", { body: { ...target, details } });
    }
    if (!archive) throw new Error("Choose the task’s folder or archive first.");
    return lab
      ? api("POST /task-proposals/upload", { query: proposal, archive: archive.blob })
      : api("POST /task-drafts/upload", { query: target, archive: archive.blob });
  }

  async function create() {
    const { id } = await send();
    const path = lab ? proposalPath(lab, id) : draftPath(id);
    // Its files are still the example’s.
    return start === "form" ? `${path}?tab=files` : path;
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        run(create);
      }}
    >
      <fieldset disabled={!live} className="min-w-0 space-y-4">
        <fieldset className="grid gap-3 sm:grid-cols-2">
          <legend className="sr-only">Start</legend>
          {Object.entries(STARTS).map(([value, { name, about }]) => (
            <RadioCard
              key={value}
              name="start"
              label={name}
              checked={start === value}
              onChange={() => setStart(value)}
            >
              {about}
            </RadioCard>
          ))}
        </fieldset>
        {start === "form" ? <TextLine label="Title" required {...bind("title")} /> : zone}
        <FieldLine>
          <SelectField
            label="Benchmark"
            choices={benchmarks}
            value={benchmark}
            onChange={({ target }) => setBenchmark(target.value)}
          />
          <TextLine
            label="Slug"
            required={!suggested}
            placeholder={suggested}
            {...VERBATIM}
            value={slug}
            onChange={setSlug}
          />
        </FieldLine>
        {start === "form" && (
          <>
            <p className="pt-2 text-sm text-muted">The rest is optional, and can be changed later.</p>
            <TextArea label="Summary" rows={2} {...bind("summary")} />
            <PaperFields paper={form.paper} onChange={(paper) => setForm({ ...form, paper })} />
            <TextLine label="Licence" placeholder="CC-BY-4.0" {...bind("license")} />
          </>
        )}
        {lab && <TextArea label="Note to the maintainers" maxLength={2000} value={note} onChange={setNote} />}
        <Failure message={error} />
        <Button type="submit" tone="primary" busy={busy}>
          {lab ? "Propose the task" : "Create the draft"}
        </Button>
      </fieldset>
    </form>
  );
}
