"use client";

import { Component, lazy, Suspense, useSyncExternalStore, type ReactNode } from "react";
import type { ImportedPaper } from "@/lib/contracts/papers";
import { inertText } from "../ui/inert-text";
import { SourceLines } from "./source-lines";

const RenderedMarkdown = lazy(() => import("./rendered-markdown"));

interface Props {
  text: string;
  format: ImportedPaper["format"];
  /** Those that other parts of the page link to. */
  lines: number[];
}

const never = () => () => undefined;

/** Markdown is parsed only in the browser: text can be written to keep a parser busy, and the portal has one thread. */
export function PaperText({ text, format, lines }: Props) {
  const inBrowser = useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
  const inert = inertText(text);
  const source = <SourceLines text={inert} isLatex={format === "latex"} />;
  if (format !== "markdown" || !inBrowser) return source;
  return (
    <OrElse fallback={source}>
      <Suspense fallback={source}>
        <RenderedMarkdown text={inert} lines={lines} />
      </Suspense>
    </OrElse>
  );
}

/** Markdown that nests deeply enough overflows the stack. */
class OrElse extends Component<{ fallback: ReactNode; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError = () => ({ failed: true });

  override render() {
    return this.state.failed ? this.props.fallback : this.props.children;
  }
}
