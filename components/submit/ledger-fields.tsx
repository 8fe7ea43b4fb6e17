import type { SubmitOptions } from "@/lib/contracts/api/submitting";
import { TextField } from "../ui/fields";
import { ZonedTimeField } from "../ui/zoned-time-field";

interface Props {
  options: SubmitOptions;
  onChange: (change: Partial<SubmitOptions>) => void;
}

/** The embargo is offered only for a private entry, so that a time left half typed publishes nothing. */
export function LedgerFields({ options, onChange }: Props) {
  // Not at each key, as every change sends the agent to be checked again.
  const declare = ({ value }: HTMLInputElement) => onChange({ trainingCutoff: value.trim() || undefined });
  return (
    <>
      {options.private && (
        <ZonedTimeField
          label="Embargo until (optional)"
          defaultValue={options.embargoUntil}
          onChange={(time) => onChange({ embargoUntil: time || undefined })}
        />
      )}
      <div className="flex flex-wrap items-end gap-x-4 gap-y-1">
        <TextField
          label="Training cut-off (optional)"
          required={false}
          placeholder="YYYY-MM"
          autoComplete="off"
          defaultValue={options.trainingCutoff}
          onBlur={({ target }) => declare(target)}
          onKeyDown={({ key, currentTarget }) => key === "Enter" && declare(currentTarget)}
        />
        <p className="flex-1 basis-44 text-sm text-muted">
          When the model’s training data end. The board marks an entry whose model may have read a task’s
          source paper.
        </p>
      </div>
      <p className="text-sm text-muted">
        Each of your lab’s rows on this board shows how many other entries it has here, private, embargoed and
        withdrawn ones included. Only the count is shown.
      </p>
    </>
  );
}
