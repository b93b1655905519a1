export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f5f6f8, #101318); --card: light-dark(#fff, #191d25); --well: light-dark(#f2f4f7, #12151b);
  --ink: light-dark(#1a202b, #e4e8ef); --dim: light-dark(#5a6474, #99a3b3); --line: light-dark(#dde1e8, #2d3440);
  --red: light-dark(#c1272d, #ff8582); --green: light-dark(#14713d, #5fd38d); --amber: light-dark(#8a5a00, #f0bd55);
  --blue: light-dark(#1f5fd0, #7db0ff); --violet: light-dark(#7a3fc4, #c4a2ff);
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
.bug, .broken, .confirmed, .failed { --tone: var(--red) } .error { --tone: var(--violet) } .passed, .held, .milestone { --tone: var(--green) }
.gave-up, .suspected { --tone: var(--amber) } .stale { --tone: var(--blue) } .untested { --tone: var(--dim) }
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
.command { display: inline-block; padding: 4px 10px; margin-right: 8px; user-select: all }
button, input { font: inherit; color: inherit; background: var(--card); border: 1px solid var(--line); border-radius: 7px; padding: 5px 11px }
button, summary { cursor: pointer } button[aria-pressed=true] { border-color: var(--blue); box-shadow: 0 0 0 1px var(--blue) }
.brand { display: flex; gap: 10px; align-items: center; font-weight: 700 } #theme { margin-left: auto; font-weight: 400 }
.bar { display: flex; gap: 3px; height: 8px } .bar i, nav i { background: var(--tone); border-radius: 4px }
.totals { display: flex; flex-wrap: wrap; gap: 8px 40px; margin: 18px 0 10px } .totals dd { margin: 0; font-size: 21px; font-weight: 600 }
nav { display: flex; flex-wrap: wrap; gap: 8px; margin: 18px 0 } nav i { display: inline-block; width: 8px; height: 8px; margin-right: 7px }
#search { flex: 1 1 180px }
.entry { background: var(--card); border: 1px solid var(--line); border-radius: 10px; margin: 8px 0; padding: 0 18px }
.entry[open] { padding-bottom: 16px }
.entry > summary { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 10px; margin: 0 -18px; padding: 11px 18px; border-radius: 10px }
.entry > summary::before { content: ""; border: 5px solid transparent; border-left-color: var(--dim); border-right-width: 0 }
.entry[open] > summary::before { rotate: 90deg } .entry[open] > summary { border-bottom: 1px solid var(--line); border-radius: 10px 10px 0 0 }
.figures { margin-left: auto } .run details { margin: 10px 0 } .run summary { font-weight: 600 }
.tag { color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, transparent); border-radius: 5px; padding: 1px 8px;
  font-size: 12px; font-weight: 600; white-space: nowrap }
.finding { border: 1px solid var(--line); border-left: 3px solid var(--tone); border-radius: 8px; padding: 12px 16px; margin: 14px 0 }
.finding h4 { margin-top: 0 } .facts { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 2px 16px; margin: 8px 0 } dd { margin: 0 } .commands { gap: 6px 16px; align-items: baseline; margin-top: 12px }
.scroll { overflow: auto } .long { max-height: 80vh; border: 1px solid var(--line); border-radius: 8px }
.run .steps details { margin: 0 } .run .steps summary { font-weight: 400; color: var(--dim) }
.steps { width: 100%; table-layout: fixed; border-collapse: collapse; margin-top: 4px; font-size: 13px }
.steps th { text-align: left; font-size: 12px; position: sticky; top: 0; background: var(--card) }
.steps th:first-child { width: 58px } .steps th:nth-child(2) { width: 23% } .steps th:last-child { width: 38% }
.lanes th:nth-child(2) { width: auto } .lanes th:last-child { width: 30% } .lanes td + td { border-left: 1px solid var(--line) } .seat { display: none }
.steps td, .steps th { padding: 5px 8px; vertical-align: top; border-bottom: 1px solid var(--line) }
.steps td:first-child { color: var(--dim) } .steps p { margin: 0 } .steps td:last-child { font: 12px/1.6 var(--mono) }
.here { background: color-mix(in srgb, var(--tone) 10%, transparent) } .here code::after { content: " \\2190  here"; color: var(--tone); font-weight: 600; white-space: nowrap }
.steps b { color: var(--blue); font-weight: 400 } .steps .note td { font: italic 12px system-ui, sans-serif; background: var(--well) } .reason { color: var(--dim); font-style: italic }
del { color: var(--dim); text-decoration: none } ins { color: var(--blue); text-decoration: none } .steps ins::before { content: "\\2192  "; color: var(--dim) }
.diff > * { display: block; white-space: pre-wrap } .diff del { color: var(--red) } .diff ins { color: var(--green) }
.film { margin: 10px 0 } .strip { display: flex; gap: 8px; overflow-x: auto; padding: 4px 2px 8px }
.shot { display: block; flex: none; width: 168px; padding: 3px; cursor: zoom-in; font-size: 12px; align-self: flex-start }
.shot img { display: block; width: 100%; border-radius: 4px }
.compared { display: grid; grid-template-columns: repeat(auto-fit, minmax(220px, 1fr)); gap: 8px; margin: 10px 0 } .compared .shot { width: auto }
#viewer { width: 100%; height: 100%; max-width: none; max-height: none; padding: 0; border: 0; background: var(--page); color: inherit }
#viewer[open] { display: flex; flex-direction: column } #viewer .scroll { flex: 1; min-height: 0; display: flex }
.controls { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; padding: 10px 12px } #position { flex: 1 1 140px; padding: 0 } #caption { flex: 1 0 100% }
#play { width: 68px } #stage { margin: 0 auto auto; max-width: 100%; max-height: 100%; object-fit: contain; outline: 1px solid var(--line) } .actual #stage { max-width: none; max-height: none }
.journey { display: flex; flex-wrap: wrap; gap: 6px 0; padding: 0; list-style: none } .journey li + li::before { content: "\\2192"; margin: 0 6px; color: var(--dim) }
.journey span { display: inline-block; padding: 2px 9px; border: 1px solid var(--line); border-radius: 14px; background: var(--well) }
.journey .milestone span { border-color: var(--tone); color: var(--tone); font-weight: 600 }
#suspicions { margin: 24px 0 } #suspicions h2 { font-size: 18px } .suspicion h3 { font-size: 15px; margin: 0 } .suspicion .run { margin-top: 10px }
::highlight(found) { background: #ffd84d; color: #000 }
@media (max-width: 700px) {
  body { padding: 14px 8px 48px } h1 { font-size: 22px } .totals { gap: 6px 22px }
  .entry { padding: 0 10px } .entry > summary { margin: 0 -10px; padding: 10px } .finding { padding: 10px 8px } .figures { margin-left: 0 }
  .facts { display: block } .facts dt { margin-top: 6px }
  .steps, .steps tbody { display: block } .steps thead, .steps td:empty { display: none } .seat { display: inline }
  .steps tr { display: grid; grid-template-columns: 38px minmax(0, 1fr); padding: 5px 0; border-bottom: 1px solid var(--line) }
  .steps td { grid-column: 2; padding: 1px 4px; border: 0 } .steps td:first-child { grid-column: 1; white-space: nowrap } .steps .note td { grid-column: 1 / 3; white-space: normal }
}
`;
