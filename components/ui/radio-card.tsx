import type { ComponentProps, ReactNode } from "react";

export function RadioCard({
  label,
  children,
  ...props
}: ComponentProps<"input"> & { label: string; children: ReactNode }) {
  return (
    <label className="card flex cursor-pointer gap-2.5 p-3 text-sm has-checked:border-accent has-checked:bg-tint">
      <input type="radio" className="mt-0.5 size-4 shrink-0" {...props} />
      <span>
        <span className="font-medium">{label}</span> <span className="block text-muted">{children}</span>
      </span>
    </label>
  );
}
