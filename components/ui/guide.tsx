import type { ReactNode } from "react";

/** A form, with topics beside it on a wide screen and below it on a narrow one. */
export function Guide({ form, children }: { form: ReactNode; children: ReactNode }) {
  return (
    <div className="grid grid-cols-1 items-start gap-x-14 gap-y-10 lg:grid-cols-[minmax(0,1fr)_24rem]">
      <div className="space-y-5">{form}</div>
      <div className="space-y-6 text-sm">{children}</div>
    </div>
  );
}

export function Topic({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="space-y-2 text-muted">
      <h2 className="font-semibold text-ink">{title}</h2>
      {children}
    </section>
  );
}
