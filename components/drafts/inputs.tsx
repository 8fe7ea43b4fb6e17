import { useId, type ComponentProps, type ReactNode } from "react";
import { TextField } from "../ui/fields";

type Props<Control extends "input" | "textarea"> = Omit<ComponentProps<Control>, "onChange" | "value"> & {
  label: string;
  value: string;
  onChange: (value: string) => void;
};

/** For names that programs read. */
export const VERBATIM = { autoComplete: "off", autoCapitalize: "none", spellCheck: false } as const;

export function Line({ onChange, ...props }: Props<"input">) {
  return <TextField required={false} {...props} onChange={({ target }) => onChange(target.value)} />;
}

export function Lines({ label, about, onChange, ...props }: Props<"textarea"> & { about?: ReactNode }) {
  const id = useId();
  return (
    <div>
      <label htmlFor={id} className="mb-1 block text-sm font-medium">
        {label}
      </label>
      <textarea
        id={id}
        rows={3}
        aria-describedby={about ? `${id}-about` : undefined}
        {...props}
        className={`control block h-auto py-2 ${props.className ?? ""}`}
        onChange={({ target }) => onChange(target.value)}
      />
      {about && (
        <p id={`${id}-about`} className="mt-1 text-xs text-muted">
          {about}
        </p>
      )}
    </div>
  );
}

export function Fields({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap items-end gap-3">{children}</div>;
}

/** Gives the `value` and `onChange` of each text in `fields`. */
export const binder =
  <Fields extends object>(fields: Fields, onChange: (fields: Fields) => void) =>
  <Key extends keyof Fields>(key: Key) => ({
    value: fields[key],
    onChange: (value: string) => onChange({ ...fields, [key]: value }),
  });
