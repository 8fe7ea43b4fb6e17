import { ManualLink } from "../manual/manual-link";
import { Link } from "../ui/link";
import { Section } from "../ui/section";
import { Snippet } from "../ui/snippet";

export function HostingGuide() {
  return (
    <Section title="Host a whole benchmark" about="A folder of tasks is pushed from a terminal.">
      <ol className="list-decimal space-y-2 pl-5 text-sm">
        <li>
          Open a lab of yours from{" "}
          <Link href="/account" className="link">
            your account
          </Link>
          , and create an API token with a maintainer’s powers.
        </li>
        <li>Sign in with the command that is shown beside the token.</li>
        <li>
          Push the folder. The manual says <ManualLink page="hosting">which folders are read</ManualLink>.
        </li>
      </ol>
      <Snippet label="Commands">
        {"assay benchmark push ./my-benchmark --dry-run\nassay benchmark push ./my-benchmark"}
      </Snippet>
    </Section>
  );
}
