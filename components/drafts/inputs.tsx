import type { ComponentProps } from "react";
import { TextField } from "../ui/fields";

interface Props extends Omit<ComponentProps<"input">, "onChange" | "value"> {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** For names that programs read. */
export const VERBATIM = { autoComplete: "off", autoCapitalize: "none", spellCheck: false } as const;

export function TextLine({ onChange, ...props }: Props) {
  return <TextField required={false} {...props} onChange={({ target }) => onChange(target.value)} />;
}

/** Gives the `value` and `onChange` of each text in `fields`. */
export const binder =
  <Fields extends object>(fields: Fields, onChange: (fields: Fields) => void) =>
  <Key extends keyof Fields>(key: Key) => ({
    value: fields[key],
    onChange: (value: string) => onChange({ ...fields, [key]: value }),
  });
