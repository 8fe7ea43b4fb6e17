import { CERTAINTY } from "@/components/method/certainty-topics";
import { EVIDENCE } from "@/components/method/evidence-topics";
import { InShort } from "@/components/method/in-short";
import { SCORING } from "@/components/method/scoring-topics";
import { STATISTICS } from "@/components/method/statistic-topics";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";

const PARTS = [
  { name: "Scoring a run", topics: SCORING },
  { name: "Scoring an entry", topics: STATISTICS },
  { name: "How sure it is", topics: CERTAINTY },
  { name: "Reading a board", topics: EVIDENCE },
];

export default function MethodPage() {
  return (
    <>
      <PageHeader title="Method">
        <p>How raw results become the scores, intervals, ranks and verdicts on every board.</p>
      </PageHeader>
      <div className="grid grid-cols-1 items-start gap-x-14 gap-y-10 lg:grid-cols-[13rem_minmax(0,46rem)]">
        <nav
          aria-label="Contents"
          className="grid grid-cols-2 gap-4 text-sm lg:sticky lg:top-6 lg:grid-cols-1"
        >
          {PARTS.map(({ name, topics }) => (
            <div key={name}>
              <p className="text-xs font-medium text-muted">{name}</p>
              <ul>
                {topics.map(({ id, title }) => (
                  <li key={id}>
                    <a href={`#${id}`} className="quiet-link block py-0.5">
                      {title}
                    </a>
                  </li>
                ))}
              </ul>
            </div>
          ))}
        </nav>
        <div className="space-y-10 [&_strong]:font-semibold">
          <Section title="In short">
            <InShort />
          </Section>
          {PARTS.flatMap(({ topics }) => topics).map(({ id, title, Body }) => (
            <Section key={id} id={id} title={title}>
              <Body />
            </Section>
          ))}
        </div>
      </div>
    </>
  );
}
