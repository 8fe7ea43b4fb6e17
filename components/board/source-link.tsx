import type { Source } from "@/lib/contracts/published";

export function SourceLink({ label, url }: Pick<Source, "label" | "url">) {
  return url ? (
    <a href={url} rel="noreferrer" className="link">
      {label}
    </a>
  ) : (
    label
  );
}

export function SourceWithNote({ source }: { source: Source }) {
  return (
    <>
      <SourceLink {...source} />
      {source.note && <span className="block text-[0.8125rem] text-muted">{source.note}</span>}
    </>
  );
}
