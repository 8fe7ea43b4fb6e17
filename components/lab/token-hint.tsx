import { ManualLink } from "../manual/manual-link";
import { Link } from "../ui/link";

/** Below a command that talks to the portal. */
export function TokenHint({ lab }: { lab: string | undefined }) {
  return (
    <p>
      It needs <ManualLink page="installing">the command line</ManualLink> and an API token, from{" "}
      <Link href={lab ? `/labs/${lab}#tokens` : "/account"} className="link">
        your lab’s page
      </Link>
      .
    </p>
  );
}
