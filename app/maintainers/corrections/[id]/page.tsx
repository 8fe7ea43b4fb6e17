import { ApplyForm, Discard } from "@/components/corrections/actions";
import { ChangeList } from "@/components/corrections/change-list";
import { CorrectionCost } from "@/components/corrections/cost";
import { Note } from "@/components/corrections/note";
import { Ranks } from "@/components/corrections/ranks";
import { STATUS_NAMES, titleOf } from "@/components/corrections/wording";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { Time } from "@/components/ui/time";
import { byId } from "@/lib/contracts/api/shared";
import { orNotFound } from "@/lib/http/page";
import { paramsOf, type PageInput } from "@/lib/http/page-input";
import { getBenchmark } from "@/lib/services/benchmarks/get";
import { getCorrection } from "@/lib/services/corrections/get";
import { maintainersPage } from "../../access";

export default async function CorrectionPage(input: PageInput) {
  const { id } = await paramsOf(byId, input);
  const { ctx, actor } = await maintainersPage(`/maintainers/corrections/${id}`);
  const correction = await orNotFound(getCorrection(ctx, actor, id));
  const { benchmark, state, status, preview, obstacle, edition, note, createdAt, closedAt } = correction;
  const { unit } = (await getBenchmark(ctx, benchmark.slug)).about;
  const board = `/benchmarks/${benchmark.slug}`;

  return (
    <>
      <div className="space-y-4">
        <PageHeader
          title={`Correction to ${benchmark.name}`}
          trail={[
            { href: "/maintainers", label: "Maintainers" },
            { href: "/maintainers/corrections", label: "Corrections" },
          ]}
          marks={<Badge alarm={status === "blocked" || status === "outdated"}>{STATUS_NAMES[status]}</Badge>}
          actions={state === "open" && <Discard id={id} />}
        >
          <p>
            {titleOf(correction)}, proposed on <Time at={createdAt} />.{" "}
            {preview && "The board does not move until it is applied."}
          </p>
        </PageHeader>
        {obstacle && (
          <Notice alarm title="It can no longer be applied">
            {obstacle} Discard it, and propose the change again if it is still wanted.
          </Notice>
        )}
        {state === "discarded" && closedAt && (
          <Notice>
            Discarded on <Time at={closedAt} />. It never changed the board.
          </Notice>
        )}
        {edition !== null && (
          <Notice title={`Applied as edition ${edition}`}>
            {note && <Note>{note}</Note>}
            <p className="flex flex-wrap gap-x-4">
              <Link href={board} className="link">
                See the board
              </Link>
              <Link href={`${board}/editions/${edition - 1}`} className="link">
                The edition before
              </Link>
              <Link href={`${board}/changes`} className="link">
                Public history
              </Link>
            </p>
          </Notice>
        )}
      </div>
      <Section
        title={state === "applied" ? "What changed" : "What changes"}
        about={
          preview &&
          correction.changes.some(({ from, to }) => from && to) &&
          "Each task is classed by which of its files and settings differ. You can choose a stronger remedy, never a weaker one."
        }
      >
        <ChangeList correction={correction} />
      </Section>
      {preview && (
        <>
          <Section title="Runs affected">
            <CorrectionCost preview={preview} />
            {preview.notices.length > 0 && (
              <Notice>
                {preview.notices.map((notice) => (
                  <p key={notice}>{notice}</p>
                ))}
              </Notice>
            )}
          </Section>
          <Section title="How ranks move">
            <Ranks {...{ id, status, preview, unit }} />
          </Section>
          <Section
            title="Apply it"
            about="All entries move at once, and the present edition stays readable. If results have arrived since this preview, you are shown the new ranks first."
          >
            <ApplyForm id={id} token={preview.token} />
          </Section>
        </>
      )}
    </>
  );
}
