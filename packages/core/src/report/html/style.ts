export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f5f6f8, #101318); --card: light-dark(#fff, #191d25); --well: light-dark(#f2f4f7, #12151b);
  --ink: light-dark(#1a202b, #e4e8ef); --dim: light-dark(#5a6474, #99a3b3); --line: light-dark(#dde1e8, #2d3440);
  --red: light-dark(#c1272d, #ff8582); --green: light-dark(#14713d, #5fd38d); --amber: light-dark(#8a5a00, #f0bd55);
  --blue: light-dark(#1f5fd0, #7db0ff); --violet: light-dark(#7a3fc4, #c4a2ff);
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
.bug, .broken, .confirmed, .failed { --tone: var(--red) } .error, .probe { --tone: var(--violet) } .passed, .held, .milestone { --tone: var(--green) }
.gave-up, .suspected { --tone: var(--amber) } .stale, .route { --tone: var(--blue) } .search, .untested { --tone: var(--dim) }
* { box-sizing: border-box } [hidden] { display: none !important }
body { margin: 0 auto; padding: 24px 20px 64px; max-width: 1120px; background: var(--page); color: var(--ink);
  font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
:focus-visible { outline: 2px solid var(--blue); outline-offset: 2px }
h1 { font-size: 28px; margin: 8px 0 14px; letter-spacing: -.02em } h2 { font-size: 15px; margin: 0 }
h3 { font-size: 16px; margin: 14px 0 2px } h4 { font-size: 14px; margin: 18px 0 6px }
p, ul, ol { margin: 4px 0 } a { color: var(--blue) } small, .dim, figcaption, dt, th { color: var(--dim); font-weight: 400 }
small { font-size: 12px } code, pre { font: 12.5px/1.5 var(--mono) }
pre, .command { background: var(--well); border: 1px solid var(--line); border-radius: 6px }
pre { padding: 10px 12px; margin: 10px 0; overflow: auto; max-height: 420px }
.command { display: inline-block; padding: 4px 10px; margin: 8px 8px 0 0; user-select: all }
button, input { font: inherit; color: inherit; background: var(--card); border: 1px solid var(--line); border-radius: 7px; padding: 5px 11px }
button, summary { cursor: pointer } button[aria-pressed=true] { border-color: var(--blue); box-shadow: 0 0 0 1px var(--blue) }
.brand { display: flex; gap: 10px; align-items: center; font-weight: 700 } #theme { margin-left: auto; font-weight: 400 }
.bar { display: flex; gap: 3px; height: 8px } .bar i, nav i { background: var(--tone); border-radius: 4px }
.totals { display: flex; flex-wrap: wrap; gap: 8px 40px; margin: 18px 0 10px } .totals dd { margin: 0; font-size: 21px; font-weight: 600 }
nav { display: flex; flex-wrap: wrap; gap: 8px; margin: 18px 0 } nav i { display: inline-block; width: 8px; height: 8px; margin-right: 7px }
#search { flex: 1 1 180px }
.test { background: var(--card); border: 1px solid var(--line); border-radius: 10px; margin: 8px 0; padding: 0 18px }
.test[open] { padding-bottom: 16px }
.test > summary { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 10px; margin: 0 -18px; padding: 11px 18px; border-radius: 10px }
.test > summary::before { content: ""; border: 5px solid transparent; border-left-color: var(--dim); border-right-width: 0 }
.test[open] > summary::before { rotate: 90deg } .test[open] > summary { border-bottom: 1px solid var(--line); border-radius: 10px 10px 0 0 }
.figures { margin-left: auto } .run details { margin: 10px 0 } .run summary { font-weight: 600 }
.tag { color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, transparent); border-radius: 5px; padding: 1px 8px;
  font-size: 12px; font-weight: 600; white-space: nowrap }
.finding { border: 1px solid var(--line); border-left: 3px solid var(--tone); border-radius: 8px; padding: 12px 16px; margin: 14px 0 }
.finding h4 { margin-top: 0 } .finding dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 16px; margin: 8px 0 } dd { margin: 0 }
.scroll { overflow: auto } .long { max-height: 80vh; border: 1px solid var(--line); border-radius: 8px }
.run .steps details { margin: 0 } .run .steps summary { font-weight: 400; color: var(--dim) }
.steps { width: 100%; min-width: 640px; table-layout: fixed; border-collapse: collapse; margin-top: 4px; font-size: 13px }
.steps th { text-align: left; font-size: 12px; position: sticky; top: 0; background: var(--card) }
.steps th:first-child { width: 58px } .steps th:nth-child(2) { width: 23% } .steps th:last-child { width: 38% }
.steps td, .steps th { padding: 5px 8px; vertical-align: top; border-bottom: 1px solid var(--line) }
.steps td:first-child { color: var(--dim) } .steps p { margin: 0 } .steps td:last-child { font: 12px/1.6 var(--mono) }
.here { background: color-mix(in srgb, var(--tone) 10%, transparent) } .here code::after { content: " \\2190  here"; color: var(--tone); font-weight: 600; white-space: nowrap }
abbr { color: var(--blue) } .reason { color: var(--dim); font-style: italic }
del { color: var(--dim); text-decoration: none } ins { color: var(--blue); text-decoration: none } .steps ins::before { content: "\\2192  "; color: var(--dim) }
.diff > * { display: block } .diff del { color: var(--red) } .diff ins { color: var(--green) }
.film { display: flex; flex-wrap: wrap; gap: 8px } .shot { display: block; width: 116px; padding: 3px; cursor: zoom-in }
.shot img { display: block; width: 100%; border-radius: 4px } .shot.large { width: 100%; cursor: zoom-out }
.graph { margin: 0 } .graph .scroll { background: var(--well); border: 1px solid var(--line); border-radius: 8px; max-height: 420px } svg { display: block }
svg path { fill: none; stroke: var(--tone); stroke-width: 1.2; opacity: .7 } svg path.route { stroke-width: 2.5; opacity: 1 } svg path.again { stroke-width: 1; opacity: .16 }
svg circle { fill: var(--tone); stroke: var(--well); stroke-width: 1.5 } svg rect { fill: var(--well); stroke: var(--tone); stroke-width: 2 }
svg text { font: 11px var(--mono); fill: var(--ink) } svg .place { fill: var(--dim); font-size: 10px; text-anchor: middle; paint-order: stroke; stroke: var(--well); stroke-width: 3 }
figcaption { font-size: 12px; margin-top: 6px } .key { margin-left: 12px; white-space: nowrap } .key::before { content: "\\25CF  "; color: var(--tone) } .key.milestone::before { content: "\\25C7  " }
`;
