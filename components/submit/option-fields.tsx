import type { SubmitOptions } from "@/lib/contracts/api/submitting";
import { SubmissionRules } from "../rules/submission-rules";
import { SMOKE } from "../submission/submission-marks";
import { CheckField, SelectField } from "../ui/fields";
import { Notice } from "../ui/notice";
import type { Choices } from "./choices";
import { LedgerFields } from "./ledger-fields";

interface Props extends Pick<Choices, "benchmarks" | "labs"> {
  options: SubmitOptions;
  onChange: (change: Partial<SubmitOptions>) => void;
}

export function OptionFields({ benchmarks, labs, options, onChange }: Props) {
  const { tracks = [], hasPapers } = benchmarks.find(({ slug }) => slug === options.benchmark) ?? {};
  const track = tracks.find(({ slug }) => slug === options.track) ?? tracks[0];
  return (
    <div className="space-y-4">
      <div className="flex flex-wrap gap-4 *:max-sm:basis-32">
        <SelectField
          label="Benchmark"
          choices={benchmarks}
          value={options.benchmark}
          onChange={({ target }) => onChange({ benchmark: target.value, track: undefined })}
        />
        {tracks.length > 1 && (
          <SelectField
            label="Track"
            choices={tracks}
            value={options.track ?? tracks[0]?.slug}
            onChange={({ target }) => onChange({ track: target.value })}
          />
        )}
        <SelectField
          label="Lab"
          choices={labs}
          value={options.lab}
          onChange={({ target }) => onChange({ lab: target.value })}
        />
      </div>
      {track && <p className="text-sm text-muted">{track.inWords}.</p>}
      <SubmissionRules benchmark={options.benchmark} lab={options.lab} />
      <div className="grid gap-4 sm:grid-cols-2">
        <CheckField
          label="Private"
          about="Keep the entry off the board until your lab publishes it, or until a time that you set."
          checked={options.private}
          onChange={({ target }) => onChange({ private: target.checked, embargoUntil: undefined })}
        />
        <CheckField
          label="Smoke run"
          about={SMOKE}
          checked={options.smoke}
          onChange={({ target }) => onChange({ smoke: target.checked })}
        />
      </div>
      {!options.smoke && <LedgerFields options={options} onChange={onChange} />}
      {hasPapers && !options.private && !options.smoke && (
        <Notice>
          Anyone will be able to read the papers that your agent writes, and their reviews, which may quote
          its code and logs. To read them first, make the entry private.
        </Notice>
      )}
    </div>
  );
}
