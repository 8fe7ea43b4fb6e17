import { Badge } from "../ui/badge";

export const shortVersion = (hash: string) => hash.slice(0, 8);

export function VersionBadge({ hash }: { hash: string }) {
  return (
    <Badge means={`The content hash of the task’s files, which every run is pinned to: ${hash}`}>
      version {shortVersion(hash)}
    </Badge>
  );
}
