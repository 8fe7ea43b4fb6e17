"use client";

import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { AutoRefresh } from "../ui/auto-refresh";

/** Brings in new steps while the end of the list is in view, so that nothing moves under someone who is reading. */
export function Follow({ size }: { size: number }) {
  const end = useRef<HTMLDivElement>(null);
  const [inView, setInView] = useState(false);

  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setInView(entries.at(-1)!.isIntersecting));
    observer.observe(end.current!);
    return () => observer.disconnect();
  }, []);

  const keepUp = useEffectEvent(() => inView && end.current?.scrollIntoView({ block: "nearest" }));
  useLayoutEffect(() => void keepUp(), [size]);

  return (
    <div ref={end} className="scroll-mb-16 space-y-2">
      <p className="text-center text-sm text-muted">Following the run. Scroll up to stay in place.</p>
      {inView && <AutoRefresh />}
    </div>
  );
}

/** Scrolls to an element, once, even if the address has lost its fragment. */
export function Reveal({ id }: { id: string | undefined }) {
  useEffect(() => {
    if (id) document.getElementById(id)?.scrollIntoView({ block: id === "end" ? "end" : "start" });
  }, [id]);
  return null;
}
