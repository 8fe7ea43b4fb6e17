import { Markup } from "./markup";
import { DARK, LIGHT } from "./palette";

const theme = (scheme: string, { card, line, ink, muted, accent }: typeof DARK) =>
  `color-scheme: ${scheme}; --paper: ${card}; --line: ${line}; --ink: ${ink}; --muted: ${muted}; --accent: ${accent}`;

export const EMBED_STYLE = new Markup(`
:root { ${theme("light", LIGHT)} }
:root[data-theme="dark"] { ${theme("dark", DARK)} }
@media (prefers-color-scheme: dark) { :root:not([data-theme]) { ${theme("dark", DARK)} } }
body { margin: 0; padding: 12px 14px; background: var(--paper); color: var(--ink); overflow-wrap: anywhere;
  font: 14px/1.35 -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Noto Sans", Arial, sans-serif;
  font-variant-numeric: tabular-nums }
h1 { margin: 0 0 4px; font-size: 15px }
p, ul { margin: 8px 0 0; padding: 0 }
a { color: inherit; text-decoration: none }
a:hover, p a { color: var(--accent); text-decoration: underline }
table { width: 100%; border-collapse: collapse }
th, td { padding: 5px 0 5px 12px; text-align: right; font-weight: normal; white-space: nowrap }
tbody tr { border-top: 1px solid var(--line) }
tbody { border-bottom: 1px solid var(--line) }
tr > :first-child { padding-left: 0; width: 1%; text-align: left }
thead, small, p, ul { color: var(--muted); font-size: 12px }
small { display: block }
li { display: inline-block; margin-right: 14px }
.entry { text-align: left; white-space: normal }
.category { white-space: normal; overflow-wrap: normal }
.plot { position: relative; width: 34%; padding: 0 }
.plot svg { position: absolute; inset: 0 16px 0 24px; width: calc(100% - 40px); height: 100%; overflow: visible }
@media (max-width: 540px) { .plot, .drawn, li svg { display: none } }
`);
