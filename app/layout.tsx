import type { Viewport } from "next";
import type { ReactNode } from "react";
import { SiteFooter } from "@/components/site/site-footer";
import { SiteHeader } from "@/components/site/site-header";
import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/source-serif-4/wght.css";
import "./globals.css";

export const viewport: Viewport = { themeColor: "#0a2a35" };

// A page that the build rendered would lack the nonce without which its scripts do not run.
export const dynamic = "force-dynamic";

export default function Layout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <body className="flex min-h-dvh flex-col">
        <SiteHeader />
        <main id="content" className="page-width flex-1 space-y-10 pt-5 pb-16 sm:space-y-12 sm:pt-9">
          {children}
        </main>
        <SiteFooter />
      </body>
    </html>
  );
}
