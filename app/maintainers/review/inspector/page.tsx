import { InspectorForm } from "@/components/inspection/inspector-form";
import { MaintainersHeader } from "@/components/maintainers/header";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { labsOf } from "@/lib/services/actor";
import { listInspectors } from "@/lib/services/inspections/inspector";
import { maintainersPage } from "../../access";

export default async function InspectorPage() {
  const { ctx, actor } = await maintainersPage("/maintainers/review/inspector");
  const benchmarks = await listInspectors(ctx, actor);
  const labs = (await labsOf(ctx, actor)).map(({ slug, name }) => ({ slug, name }));

  return (
    <>
      <MaintainersHeader current="Review" />
      <Section
        title="The model inspector"
        about="A model reads what a run did and says PASS, NEEDS_REVIEW or SUSPICIOUS, with quotations. Any verdict but PASS puts the run in the review queue, and none changes a score. The run’s files and trajectory go to the model’s provider, also for a private entry."
      >
        {labs.length === 0 && (
          <Empty>
            A lab of yours pays for the inspector with its key.{" "}
            <Link href="/account" className="link">
              Create a lab
            </Link>{" "}
            first.
          </Empty>
        )}
      </Section>
      {benchmarks.map(({ slug, name, inspector }) => (
        <Section
          key={slug}
          title={name}
          about={inspector ? `On: ${inspector.model}, paid by ${inspector.lab.name}.` : "Off."}
        >
          <InspectorForm slug={slug} inspector={inspector} labs={labs} />
        </Section>
      ))}
    </>
  );
}
