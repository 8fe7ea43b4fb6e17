"use client";

import type { ComponentProps } from "react";
import { useLive } from "./use-live";

const TONES = { plain: "", primary: "button-primary", danger: "button-danger" };

export interface ButtonProps extends ComponentProps<"button"> {
  tone?: keyof typeof TONES;
  small?: boolean;
  busy?: boolean;
}

/** Disabled until its script has loaded, since an earlier press would be lost or would post a bare form. */
export function Button({ tone = "plain", small, busy, className = "", onClick, ...props }: ButtonProps) {
  const live = useLive();
  return (
    <button
      type="button"
      {...props}
      disabled={!live}
      // Unlike `disabled`, this keeps the keyboard's place.
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      className={`button ${TONES[tone]} ${small ? "button-small" : ""} ${className}`}
    />
  );
}
