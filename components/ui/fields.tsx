import { useId, type ComponentProps, type ReactNode } from "react";

type Labelled<Control extends "input" | "select"> = { label: string } & ComponentProps<Control>;

function Field({ label, children }: { label: string; children: (id: string) => ReactNode }) {
  const id = useId();
  return (
    <div className="min-w-0 flex-1 basis-44">
      <label htmlFor={id} className="mb-1 block text-sm font-medium">
        {label}
      </label>
      {children(id)}
    </div>
  );
}

export function TextField({ label, ...props }: Labelled<"input">) {
  return <Field label={label}>{(id) => <input id={id} required className="control" {...props} />}</Field>;
}

export function SelectField({
  label,
  choices,
  ...props
}: Labelled<"select"> & { choices: { slug: string; name: string }[] }) {
  return (
    <Field label={label}>
      {(id) => (
        <select id={id} className="control" {...props}>
          {choices.map(({ slug, name }) => (
            <option key={slug} value={slug}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** A checkbox or a radio button, with its name and a line about it, all of which can be pressed. */
export function Choice({
  label,
  about,
  look,
  ...props
}: Omit<Labelled<"input">, "about"> & { about: ReactNode; look?: string }) {
  return (
    <label className={`flex gap-2.5 text-sm ${look ?? ""}`}>
      <input className="mt-0.5 size-4 shrink-0" {...props} />
      <span>
        <span className="font-medium">{label}</span> <span className="block text-muted">{about}</span>
      </span>
    </label>
  );
}

export const CheckField = (props: Labelled<"input"> & { about: string }) => (
  <Choice type="checkbox" {...props} />
);
