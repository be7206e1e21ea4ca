export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #14171c); --card: light-dark(#fff, #1c2027); --ink: light-dark(#1b2230, #e6e9ef); --muted: light-dark(#5d6778, #9aa4b5);
  --line: light-dark(#e1e5ec, #303744); --accent: light-dark(#2f5fd0, #86a9ff); --tint: light-dark(#eef3ff, #222c42);
  --right: light-dark(#1a7f4b, #5fd398); --rule_never_read: light-dark(#8347c9, #c29bf5); --wrong_value: light-dark(#c93a36, #ff8f8a);
  --wrong_order: light-dark(#a86400, #f2b84b); --spurious: light-dark(#0b7a90, #5ccbe0); --error: var(--wrong_value);
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 14px/1.5 system-ui, -apple-system, "Segoe UI", sans-serif; }
main { max-width: 1280px; margin: 0 auto; padding: 28px 24px 64px; }
h1 { margin: 0; font-size: 26px; letter-spacing: -.02em; overflow-wrap: anywhere; }
h2 { margin: 32px 0 10px; font-size: 18px; }
h3 { margin: 0; font-size: 14px; overflow-wrap: anywhere; }
h4 { margin: 20px 0 6px; font-size: 12px; color: var(--muted); text-transform: uppercase; letter-spacing: .05em; }
p { margin: 2px 0 8px; }
code, pre, .mono { font: 12px/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; }
pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
.muted { color: var(--muted); }
.notice { margin: 12px 0; padding: 9px 14px; border-left: 4px solid var(--accent); border-radius: 4px; background: var(--tint); }
.notice.caution { border-color: var(--wrong_order); }
.card { min-width: 0; padding: 14px 16px; border: 1px solid var(--line); border-radius: 10px; background: var(--card); overflow-x: auto; }
.card + .card { margin-top: 12px; }
.tiles, .charts, .browser { display: grid; gap: 12px; margin-top: 12px; }
:is(.tiles, .charts, .browser) > .card { margin: 0; }
.tiles { grid-template-columns: repeat(auto-fit, minmax(160px, 1fr)); }
.tile { border-top: 3px solid var(--colour); }
.tile strong { display: block; font-size: 28px; line-height: 1.25; font-variant-numeric: tabular-nums; }
.charts { grid-template-columns: repeat(auto-fit, minmax(min(480px, 100%), 1fr)); }
.charts svg { --plot-background: var(--card); width: 100%; height: auto; font-size: 12px; }
.legend, .controls { display: flex; flex-wrap: wrap; gap: 6px 16px; align-items: center; margin: 10px 0; }
.swatch::before { content: ""; display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 50%; background: var(--colour); }
select, input, button { max-width: 100%; padding: 4px 8px; border: 1px solid var(--line); border-radius: 6px; background: var(--card); color: inherit; font: inherit; }
button, summary { cursor: pointer; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 10px; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
tr.group th { padding-top: 12px; color: var(--muted); font-weight: 500; }
table.scores { table-layout: fixed; min-width: 760px; }
table.scores thead th:first-child { width: 280px; }
table.scores thead th:nth-child(2) { width: 70px; }
td.score { background: linear-gradient(to right, color-mix(in srgb, var(--colour) 20%, transparent) var(--share), transparent 0); white-space: nowrap; }
.browser { grid-template-columns: minmax(260px, 340px) minmax(0, 1fr); align-items: start; }
.list { max-height: 760px; padding: 0; overflow-y: auto; }
.list button { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 0 8px; width: 100%; padding: 6px 12px; border-width: 0 0 1px; border-radius: 0; text-align: left; }
.list button > span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.list button:hover, .list button[aria-current] { background: var(--tint); }
.changes td { overflow-wrap: anywhere; white-space: pre-wrap; }
.verdict { color: var(--colour); font-weight: 600; white-space: nowrap; }
.graph { overflow-x: auto; }
.graph rect { fill: var(--card); stroke: var(--colour, var(--muted)); stroke-width: 1.4; }
.graph .cause rect { fill: var(--tint); }
.graph path { fill: none; stroke: var(--muted); opacity: .6; }
.graph text { fill: var(--ink); font-size: 11.5px; }
.graph text + text { fill: var(--colour, var(--muted)); font-size: 10.5px; }
.turn { margin: 6px 0; padding: 6px 10px; border-left: 3px solid var(--line); }
.turn.assistant { border-color: var(--accent); }
@media (max-width: 800px) { .browser { grid-template-columns: minmax(0, 1fr); } .list { max-height: 280px; } }
`;
