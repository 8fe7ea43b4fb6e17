import type { ReactNode } from "react";

interface Props {
  run: string;
  /** The rest of its address in the API. */
  part: string;
  query?: Record<string, string> | undefined;
  children: ReactNode;
}

export function DownloadLink({ run, part, query, children }: Props) {
  const search = query ? `?${new URLSearchParams(query)}` : "";
  return (
    <a href={`/api/v1/runs/${run}/${part}${search}`} download className="button button-small">
      {children}
    </a>
  );
}
