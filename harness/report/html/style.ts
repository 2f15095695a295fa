export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --ink: #1b2029; --quiet: #5b6573; --line: #dde1e7; --wash: #f0f2f5; --accent: #1f5fd0;
  --good: #136c37; --good-wash: #e3f5e9; --bad: #b3202c; --bad-wash: #fdf0f0; --bad-mark: #fbcfd2;
  --warn: #7d5200; --warn-wash: #fff4d6;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f1217; --card: #181c23; --ink: #e4e8ee; --quiet: #9aa5b4; --line: #2d343f; --wash: #222832; --accent: #7db1ff;
    --good: #6bd792; --good-wash: #15301f; --bad: #ff959b; --bad-wash: #2b1a1e; --bad-mark: #6b252d;
    --warn: #f0c45c; --warn-wash: #33290f;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 78rem; margin: 0 auto; padding: 1.5rem clamp(.6rem, 3vw, 2rem) 4rem; overflow-wrap: anywhere;
  background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
}
h1, h2, h3, h4, h5, p, ul, ol, dl, dd { margin: 0; }
ul, ol { padding: 0; list-style: none; }
code, pre, tbody th, .sides td { font: .85rem/1.5 var(--mono); }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
mark { border-radius: 3px; background: var(--bad-mark); color: inherit; font-weight: 600; }
dt, .quiet { color: var(--quiet); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
.good { --tone: var(--good); --tone-wash: var(--good-wash); }
.bad { --tone: var(--bad); --tone-wash: var(--bad-wash); }
.warn { --tone: var(--warn); --tone-wash: var(--warn-wash); }
.badge {
  display: inline-block; padding: .05rem .55rem; border-radius: 1rem; font: 600 .78rem/1.5 system-ui, sans-serif;
  background: var(--tone-wash, var(--wash)); color: var(--tone, var(--quiet));
}

header, .card, .failure { border: 1px solid var(--line); border-radius: 10px; background: var(--card); overflow: hidden; }
header { padding: 1.1rem 1.3rem; border-left: 6px solid var(--tone); }
h1 { color: var(--tone); font-size: 2rem; line-height: 1.25; }
header dl { display: flex; flex-wrap: wrap; gap: .6rem 2.2rem; margin-top: 1rem; }
header dt { font-size: .8rem; }
header dd { font-size: 1.15rem; font-weight: 600; }
.gaps { margin-top: .8rem; padding: .6rem .9rem; border-radius: 8px; background: var(--tone-wash); }
.gaps h2 { color: var(--tone); font-size: 1rem; }
.gaps li { margin-top: .2rem; }
.gaps summary { padding: 0; border: 0; color: inherit; }
.gaps b { font-weight: 600; }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1.3rem; margin: .9rem .2rem 0; }
section { margin-top: 2rem; }
h2 { font-size: 1.25rem; }
.card, .failure { margin-top: .6rem; }
.card > ul, .card > p { padding: .7rem .9rem; }
#never-called ul { columns: 26rem; }
summary { padding: .6rem .9rem; border-top: 1px solid var(--line); color: var(--accent); cursor: pointer; }

table { width: 100%; border-collapse: collapse; }
th, td { padding: .4rem .9rem; text-align: left; vertical-align: baseline; }
thead th { color: var(--quiet); font-size: .78rem; font-weight: 600; white-space: nowrap; }
tbody tr { border-top: 1px solid var(--line); }
tr.marked { background: var(--bad-wash); box-shadow: inset 3px 0 var(--bad); }
.outcome {
  display: flex; justify-content: space-between; gap: .6rem; height: 100%; padding: .15rem .5rem; font-size: .8rem;
  border: 1px solid transparent; border-radius: 5px; background: var(--wash);
}
.outcome b { white-space: nowrap; }
.outcome.success { background: var(--good-wash); color: var(--good); }
.outcome.unreached { border: 1px dashed var(--warn); background: var(--warn-wash); color: var(--warn); }
.grid ul { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(17.5rem, 100%), 1fr)); gap: 4px; }
.counts tr > :not(:first-child) { width: 6rem; text-align: right; white-space: nowrap; }

.failure h3 { padding: .8rem 1rem; border-bottom: 1px solid var(--line); color: var(--bad); font-size: 1.05rem; }
.failure dt { min-width: 3.5rem; }
.failure dl {
  display: grid; grid-template-columns: fit-content(8rem) minmax(0, 1fr); align-items: baseline; gap: .3rem 1rem;
  padding: .8rem 1rem; border-top: 1px solid var(--line);
}
time { white-space: nowrap; }
.failure > p, .failure > .command { display: block; padding: .4rem 1rem; }
.command { user-select: all; white-space: pre-wrap; }
.sequence { display: none; border-bottom: 1px solid var(--line); }
.live .sequence { display: block; }
.sequence > p { padding: 0 1rem .5rem; font-size: .85rem; }
.sequence ol { position: relative; max-height: 16rem; overflow-y: auto; }
button { border: 0; background: none; color: inherit; font: inherit; cursor: pointer; }
.controls { display: flex; flex-wrap: wrap; align-items: center; gap: .4rem; padding: .7rem 1rem; font-size: .85rem; }
[data-move] { padding: .3rem .8rem; border: 1px solid var(--line); border-radius: 6px; background: var(--wash); }
[aria-disabled="true"] { opacity: .45; cursor: default; }
[data-step] { display: flex; align-items: baseline; gap: .6rem; width: 100%; padding: .45rem 1rem; text-align: left; }
[data-step] b { flex: none; color: var(--quiet); }
[data-step] code { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 3; overflow: hidden; font-size: .78rem; }
li:last-child > [data-step] b { color: var(--bad); }
[data-step]:hover, [aria-current="step"] { background: var(--wash); }
[aria-current="step"] { box-shadow: inset 3px 0 var(--accent); }
.step { padding: .9rem 1rem 1.1rem; }
.folded { display: none; }
.call { margin-top: .5rem; padding: .5rem .7rem; border-radius: 6px; background: var(--wash); }
h5 { margin: 1.1rem 0 .2rem; font-size: .9rem; }
.divergence { margin-top: .9rem; padding: 0 .8rem .6rem; border: 1px solid var(--bad); border-radius: 8px; }
.divergence h5 { margin-top: .6rem; color: var(--bad); }
.divergence li { margin-top: .25rem; }
.sides { table-layout: fixed; }
.sides th, .sides td { padding-inline: .5rem; }
.tree { font-size: .85rem; }
.tree li { padding: .1rem 0 .1rem .7rem; border-left: 2px solid var(--line); }

.places { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); gap: 0 1rem; }
.place { margin-bottom: .5rem; font-size: .85rem; }
.place pre { margin: .25rem 0; padding: .4rem .6rem; border-radius: 6px; background: var(--wash); white-space: pre-wrap; tab-size: 4; }
.place li { margin: 0; color: var(--quiet); }
.place li code { font-size: .78rem; }

.figure { margin-top: .4rem; }
.file:first-child > summary { border-top: 0; }
.card > .file + p { border-top: 1px solid var(--line); }
.listing { padding-block: .4rem; border-top: 1px solid var(--line); font: .78rem/1.5 var(--mono); }
.listing > div { display: grid; grid-template-columns: 5ch 9ch minmax(0, 1fr); gap: 1ch; padding-right: .5rem; }
.listing i, .listing b { color: var(--quiet); font: inherit; text-align: right; white-space: nowrap; user-select: none; }
.listing b { padding-right: .5ch; }
.listing code { font: inherit; white-space: pre-wrap; tab-size: 4; }
.listing .badge { border: 1px solid; font-size: .7rem; line-height: 1.2; user-select: none; }
.ran b { background: var(--good-wash); color: var(--good); }
.partly { background: var(--warn-wash); }
.partly b { color: var(--warn); }
.missed { background: var(--bad-wash); box-shadow: inset 3px 0 var(--bad); }
.missed b { color: var(--bad); font-weight: 700; }

@media (min-width: 62rem) {
  .stepper.live { display: grid; grid-template-columns: 21rem minmax(0, 1fr); }
  .sequence { border-right: 1px solid var(--line); border-bottom: 0; }
  .sequence ol { max-height: 36rem; }
}
@media (min-width: 44.01rem) {
  .invariants tbody th, .invariants td:nth-child(n + 3), .sources tbody th { white-space: nowrap; }
  .invariants tr > :nth-child(3) { text-align: right; }
  .grid tr > :first-child { width: 18rem; }
  .sides tr > :first-child { width: 34%; }
  .receipt tr > :first-child { width: 6rem; }
  .changes tr > :first-child { width: 40%; }
}
@media (max-width: 44rem) {
  table:not(.counts), table:not(.counts) :is(tbody, tr, th) { display: block; }
  table:not(.counts) thead { display: none; }
  table:not(.counts) tr { padding-block: .4rem; }
  table:not(.counts) th { padding-block: 0; font-weight: 700; }
  table:not(.counts) td { display: flex; align-items: baseline; gap: .5rem; padding-block: .1rem; }
  table:not(.counts, .grid) td::before {
    content: attr(data-heading); flex: 0 0 4.2rem; color: var(--quiet); font: .78rem system-ui, sans-serif;
  }
  td > div { flex: 1; min-width: 0; }
  .listing { display: grid; overflow-x: auto; }
  .listing > div { grid-template-columns: 4ch 8ch max-content; }
  .listing code { white-space: pre; }
}
@media print {
  nav, .live .sequence { display: none; }
  .stepper.live, .folded { display: block; }
}
`;
