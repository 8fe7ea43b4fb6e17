import { Link } from "@/components/ui/link";
import { NarrowPage } from "@/components/ui/narrow-page";

export default function DeadReviewLinkPage() {
  return (
    <NarrowPage title="This link no longer works">
      <meta name="robots" content="noindex" />
      <p className="text-muted">
        Its lab has revoked it, or a part of it was lost when it was copied. Ask whoever sent it for a new
        one.
      </p>
      <Link href="/" className="button">
        See the public boards
      </Link>
    </NarrowPage>
  );
}
