import { Link } from "@/components/ui/link";
import { NarrowPage } from "@/components/ui/narrow-page";

export default function NotFound() {
  return (
    <NarrowPage title="Nothing is here">
      <p className="text-muted">
        The address may be mistyped or cut short, so check that you have all of it. It may also lead to
        something private: if that belongs to your lab, sign in and open it again.
      </p>
      <Link href="/" className="button button-primary">
        See the benchmarks
      </Link>
    </NarrowPage>
  );
}
