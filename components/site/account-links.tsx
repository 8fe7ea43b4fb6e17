"use client";

import { usePathname } from "next/navigation";
import { useEffect, useState } from "react";
import type { Me } from "@/lib/contracts/api/accounts";
import { api } from "../ui/api";
import { Link } from "../ui/link";

const RENAMED = "assay:renamed";

export const announceRename = () => dispatchEvent(new Event(RENAMED));

/** Asks from the browser, so that the page around it is the same for everyone. */
export function AccountLinks() {
  const path = usePathname();
  const [user, setUser] = useState<Me["user"]>();

  useEffect(() => {
    // Without an answer the plain link stays, and it leads a visitor to sign in.
    const ask = () => void api("GET /me", {}).then((me) => setUser(me.user), console.warn);
    ask();
    addEventListener(RENAMED, ask);
    return () => removeEventListener(RENAMED, ask);
  }, []);

  if (user === null) {
    const returns = path !== "/" && !path.startsWith("/sign-in");
    return (
      <Link href={{ pathname: "/sign-in", query: returns ? { callbackUrl: path } : {} }} className={PILL}>
        Sign in
      </Link>
    );
  }
  const who = user?.name ?? user?.email;
  return (
    <>
      {user?.maintainer && (
        <Link href="/maintainers" className="masthead-link max-sm:hidden">
          Maintainers
        </Link>
      )}
      <Link href="/account" className={PILL}>
        <span className={who ? "sm:sr-only" : undefined}>Account</span>
        {who && <span className="max-w-28 truncate lg:max-w-44 max-sm:hidden">{who}</span>}
      </Link>
    </>
  );
}

const PILL = "button button-small min-w-18";
