import { useId, type ComponentProps, type ReactNode } from "react";
import { useLive } from "./use-live";

interface Props extends Omit<ComponentProps<"textarea">, "about" | "onChange" | "value"> {
  label: string;
  /** Below the text, and read out with its label. */
  about?: ReactNode;
  value: string;
  onChange: (value: string) => void;
}

export function TextArea({ label, about, onChange, ...props }: Props) {
  const id = useId();
  const live = useLive();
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
        readOnly={!live || props.readOnly}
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
