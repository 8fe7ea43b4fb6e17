import { useId, type ReactNode } from "react";

interface Props {
  title: string;
  id?: string;
  about?: ReactNode;
  children: ReactNode;
}

export function Section({ title, id, about, children }: Props) {
  const heading = useId();
  return (
    <section id={id} aria-labelledby={heading} className="min-w-0 space-y-3">
      <div>
        <h2 id={heading} className="font-serif text-xl font-semibold tracking-tight sm:text-2xl">
          {title}
        </h2>
        {about && <p className="mt-0.5 max-w-4xl text-sm text-muted">{about}</p>}
      </div>
      {children}
    </section>
  );
}
