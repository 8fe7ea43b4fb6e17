import { Fragment, memo } from "react";
import { plainText } from "./log-text";
import { passagesOf, type LogWindow } from "./log-window";

const Part = memo(function Part({ at, text }: { at: string; text: string }) {
  return (
    <pre data-at={at} className="wrap-anywhere whitespace-pre-wrap">
      {plainText(text)}
    </pre>
  );
});

export function LogPassages({ log }: { log: LogWindow }) {
  const passages = passagesOf(log);
  return (
    <div className="grid grid-cols-1 gap-x-3 sm:grid-cols-[7ch_minmax(0,1fr)]">
      {passages.map(({ attempt, source, parts }, index) => (
        <Fragment key={parts[0]!.key}>
          {attempt !== (passages[index - 1]?.attempt ?? 1) && (
            <p className="col-span-full my-2 border-b border-line font-semibold">Attempt {attempt}</p>
          )}
          <div className="text-muted select-none">
            <span className="sticky top-0">{source}</span>
          </div>
          <div className={`border-l pl-3 ${source === "agent" ? "border-accent" : "border-line text-muted"}`}>
            {parts.map(({ key, text }) => (
              <Part key={key} at={key} text={text} />
            ))}
          </div>
        </Fragment>
      ))}
    </div>
  );
}
