import { gradeName } from "./wording";

const LOOKS = [
  { tone: "text-alarm", shape: "M2.5 2.5l7 7m0-7l-7 7" },
  { tone: "text-accent", shape: "M1.5 6.5l3 3 6-7" },
];
const NO_GRADE = { tone: "text-muted", shape: "M2 6h8" };

export function GradeMark({ grade }: { grade: 0 | 1 | null }) {
  const { tone, shape } = grade === null ? NO_GRADE : LOOKS[grade]!;
  return (
    <span className={`inline-flex items-center gap-1.5 font-medium whitespace-nowrap ${tone}`}>
      <svg aria-hidden viewBox="0 0 12 12" className="size-3 fill-none stroke-current">
        <path d={shape} strokeWidth="1.6" />
      </svg>
      {gradeName(grade)}
    </span>
  );
}
