export function Wordmark() {
  return (
    <span className="flex items-center gap-2 font-serif text-xl font-semibold text-ink">
      <svg aria-hidden viewBox="0 0 26 16" className="h-4 fill-accent stroke-accent">
        <path d="M2 3v10M24 3v10M2 8h22" strokeWidth="2" strokeLinecap="round" />
        <circle cx="15" cy="8" r="3.5" />
      </svg>
      Assay
    </span>
  );
}
