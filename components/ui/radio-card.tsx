import type { ComponentProps, ReactNode } from "react";
import { Choice } from "./fields";

export function RadioCard({
  children,
  ...props
}: ComponentProps<"input"> & { label: string; children: ReactNode }) {
  return (
    <Choice
      type="radio"
      about={children}
      look="card cursor-pointer p-3 has-checked:border-accent has-checked:bg-tint"
      {...props}
    />
  );
}
