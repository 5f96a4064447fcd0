import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const color = (name: string): string => `var(--color-${name})`;

/** Made of the panel's own colours, each of which holds its light and its dark value. */
export const EDITOR_THEME: Extension = [
  EditorView.theme({
    "&": { height: "100%", color: color("ink"), backgroundColor: color("surface") },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": {
      fontFamily: "var(--font-geist-mono), ui-monospace, monospace",
      fontVariantLigatures: "none",
      lineHeight: "1.6",
    },
    ".cm-content": { caretColor: color("ink") },
    ".cm-gutters": { color: color("muted"), backgroundColor: color("sunken"), borderColor: color("line") },
    ".cm-activeLineGutter": { color: color("ink"), backgroundColor: color("hover") },
    ".cm-specialChar": { color: color("bad") },
    ".cm-searchMatch": { backgroundColor: color("warn-soft"), outline: `1px solid ${color("warn-solid")}` },
    ".cm-tooltip, .cm-panels": {
      color: color("ink"),
      backgroundColor: color("surface"),
      borderColor: color("line-strong"),
    },
    ".cm-panels": { zIndex: "1" },
    ".cm-tooltip": { borderRadius: "6px", maxWidth: "min(32rem, 90vw)" },
    ".cm-tooltip-autocomplete > ul > li[aria-selected]": {
      color: color("on-solid"),
      backgroundColor: color("accent-solid"),
    },
    ".cm-textfield, .cm-button": {
      color: color("ink"),
      background: color("surface"),
      border: `1px solid ${color("line-strong")}`,
      borderRadius: "4px",
      fontSize: "inherit",
    },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: color("accent") },
      { tag: tags.string, color: color("good") },
      { tag: [tags.labelName, tags.typeName], color: color("warn") },
      { tag: [tags.comment, tags.punctuation], color: color("muted") },
    ]),
  ),
];
