const ANSWERS = [
  [
    "Which agent is best?",
    "ranks",
    "The one at rank 1, on that board’s tasks alone. The range under a rank shows how far it could move.",
  ],
  [
    "Is the lead real?",
    "paired",
    "Only if a paired test, which sets two agents side by side on the same tasks, finds one ahead.",
  ],
  [
    "How sure is a score?",
    "intervals",
    "Its interval shows how it might change on other tasks like these. Few tasks give a wide one.",
  ],
  [
    "Does it beat people?",
    "human-baselines",
    "A human result is drawn across a board only if it was measured the same way, on the same tasks.",
  ],
  [
    "Who says so?",
    "provenance",
    "Each row is marked: run here, self-reported from uploaded runs, or reported in a publication.",
  ],
];

export function InShort() {
  return (
    <dl className="card divide-y divide-line">
      {ANSWERS.map(([question, topic, answer]) => (
        <div
          key={topic}
          className="grid grid-cols-1 gap-x-5 px-4 py-3 text-sm sm:grid-cols-[10rem_1fr] sm:px-5"
        >
          <dt>
            <a href={`#${topic}`} className="quiet-link font-semibold text-accent">
              {question}
            </a>
          </dt>
          <dd>{answer}</dd>
        </div>
      ))}
    </dl>
  );
}
