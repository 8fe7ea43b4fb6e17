"use client";

import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { NarrowPage } from "@/components/ui/narrow-page";

export default function ErrorPage({
  error,
  retry,
}: {
  error: Error & { digest?: string };
  retry: () => void;
}) {
  return (
    <NarrowPage title="This page failed to load">
      <p className="text-muted">
        The fault is the portal’s. Try again, and tell a maintainer if it goes on.
        {error.digest && ` The server’s log has it under ${error.digest}.`}
      </p>
      <div className="flex flex-wrap gap-2">
        <Button tone="primary" onClick={() => retry()}>
          Try again
        </Button>
        <Link href="/" className="button">
          See the benchmarks
        </Link>
      </div>
    </NarrowPage>
  );
}
