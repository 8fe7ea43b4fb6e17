/** A maintainer's own words, as they were typed. */
export const Note = ({ children }: { children: string }) => (
  <blockquote className="max-w-3xl border-l-2 border-accent/50 pl-3 text-sm whitespace-pre-line wrap-anywhere text-ink">
    {children}
  </blockquote>
);
