/** The window's colours. Paper always gets the light ones. */
export const STYLE = `
:root { color-scheme: light; --backdrop: #f1f2f5; --surface: #fff; --raised: #f6f7f9; --line: #e0e3e9; --text: #191c23;
  --muted: #5b6372; --accent: #4353dd; --accent-soft: #ebedfd; --good: #11733c; --good-soft: #e4f5ea; --warn: #8f5200;
  --warn-soft: #fdf1dc; --bad: #c0262d; --bad-soft: #fdebeb; --mark: #f0286e; --shot: 216px; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --backdrop: #0e1014; --surface: #16191f; --raised: #1c2028; --line: #292e38; --text: #e7e9ee;
    --muted: #9aa3b4; --accent: #9aa5ff; --accent-soft: #232848; --good: #5fd38d; --good-soft: #14291e; --warn: #f3bb5c;
    --warn-soft: #31260f; --bad: #ff8d8d; --bad-soft: #361a1c; }
}
:root:has(#large:checked) { --shot: 420px; }
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { max-width: 1040px; margin: 0 auto; padding: 28px 20px; color: var(--text); background: var(--backdrop);
  font: 14px/1.5 Inter, system-ui, sans-serif; overflow-wrap: anywhere; }
h1, h2, h3, p, ol, dl, dd, figure, pre, blockquote { margin: 0; }
h1 { margin: 8px 0; font-size: 22px; font-weight: 600; line-height: 1.3; }
h2 { margin-bottom: 6px; font-size: 15px; font-weight: 600; }
h3 { display: flex; gap: 10px; align-items: baseline; font-size: 14px; font-weight: 600; }
a { color: var(--accent); }
li > a { color: inherit; text-decoration: none; }
li > a:hover { text-decoration: underline; }
ol { padding-left: 2.4em; }
li { padding: 1px 0; }
header > p, nav { display: flex; flex-wrap: wrap; gap: 4px 8px; }
nav { column-gap: 18px; margin-bottom: 18px; }
nav > .muted, .words { flex: 1 1 auto; }
main > section, footer { margin-top: 28px; }
main > section > h2 { font-size: 18px; }
dl { display: grid; grid-template-columns: 104px 1fr; gap: 4px 12px; }
dd, blockquote, .details p, .aside { white-space: pre-wrap; }
dt, .muted, .aside, figcaption, summary, li::marker { color: var(--muted); }
blockquote { margin: 4px 0; padding: 6px 12px; background: var(--accent-soft); border-left: 3px solid var(--accent); }
pre, code { font: 12px/1.55 ui-monospace, 'SF Mono', Consolas, 'DejaVu Sans Mono', monospace; }
pre { padding: 10px 12px; white-space: pre-wrap; tab-size: 4; background: var(--raised); border-radius: 6px; }
.log { max-height: 360px; margin-top: 6px; overflow: auto; }
.log span, .badge { color: var(--tone); }
summary { cursor: pointer; }
.good { --tone: var(--good); --soft: var(--good-soft); }
.warn { --tone: var(--warn); --soft: var(--warn-soft); }
.bad { --tone: var(--bad); --soft: var(--bad-soft); }
.neutral { --tone: var(--muted); --soft: var(--raised); }
.badge { flex: none; padding: 1px 8px; font-size: 12px; font-weight: 600; background: var(--soft); border-radius: 4px; }
.badge::first-letter { text-transform: uppercase; }
header .badge { font-size: 13px; border: 1px solid; }
.notice { padding: 8px 12px; background: var(--soft); border-radius: 6px; }
.number { flex: none; color: var(--muted); }
.summary, article { display: grid; gap: 12px; background: var(--surface); border: 1px solid var(--line); border-radius: 10px; }
.summary { gap: 20px; padding: 22px; }
article { margin-top: 10px; padding: 14px 18px; scroll-margin-top: 10px; }
article:target { border-color: var(--accent); }
article:not(.pictured) { gap: 4px; }
.aside { margin-top: 10px; padding: 0 19px; }
.beside { display: flex; flex-wrap: wrap; gap: 16px 24px; align-items: flex-start; }
.figures { display: flex; flex-wrap: wrap; gap: 12px; }
.details { display: grid; flex: 1 1 260px; gap: 10px; }
.summary .details { gap: 20px; }
figure { width: var(--shot); max-width: 100%; }
figure.wide { width: calc(var(--shot) * 2); }
.summary figure:not(.wide) { width: calc(var(--shot) * 1.2); }
figcaption { margin-top: 4px; font-size: 12px; text-align: center; }
svg { display: block; width: 100%; background-size: 100% 100%; border-radius: 8px; box-shadow: 0 0 0 1px var(--line); }
svg * { fill: none; stroke: var(--mark); stroke-width: 2px; stroke-linecap: round; vector-effect: non-scaling-stroke; }
svg .finger { fill: var(--mark); fill-opacity: 0.55; stroke: #fff; }
svg .swipe { stroke-width: 3px; }
svg .halo { stroke: #fff; stroke-width: 6px; }
@media screen {
  .pictured { content-visibility: auto; contain-intrinsic-size: auto calc(var(--shot) * 2.2 + 80px); }
}
@page { margin: 12mm; }
@media print {
  :root, :root:has(#large:checked) { --shot: 104px; --backdrop: #fff; }
  body { padding: 0; font-size: 12px; }
  pre, code { font-size: 10px; }
  nav a, nav label, details:not([open]) { display: none; }
  .log { max-height: none; }
  article, figure { break-inside: avoid; }
  h2 { break-after: avoid; }
}
`;
