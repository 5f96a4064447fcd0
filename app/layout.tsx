import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { chosenTheme } from "./_server/theme";
import "./globals.css";

/** Scripts carry the request's own nonce, so no page can be rendered ahead of time. */
export const dynamic = "force-dynamic";

export const metadata: Metadata = {
  title: { template: "%s · Remit", default: "Remit" },
  description: "Keeps AI agents within what they were asked to do.",
  icons: "/icon.svg",
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <html
      lang="en"
      data-theme={await chosenTheme()}
      className={`${GeistSans.variable} ${GeistMono.variable}`}
    >
      <body>{children}</body>
    </html>
  );
}
