"use client";

import { Check, Copy } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Button } from "./button";

const WORDS = { idle: "Copy", copied: "Copied", failed: "Select it to copy" } as const;
const SHOWN_MS = 2500;

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [state, setState] = useState<keyof typeof WORDS>("idle");
  useEffect(() => {
    if (state === "idle") return;
    const timer = setTimeout(() => setState("idle"), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [state]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setState("copied");
    } catch {
      // Browsers offer the clipboard only over HTTPS and on localhost.
      setState("failed");
    }
  }

  return (
    <Button variant="quiet" size="small" onClick={() => void copy()}>
      {state === "copied" ? <Check aria-hidden /> : <Copy aria-hidden />}
      <span aria-live="polite">{WORDS[state]}</span>
      <span className="sr-only">{label}</span>
    </Button>
  );
}
