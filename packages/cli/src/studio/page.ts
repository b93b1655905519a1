import { isRecord, type Json } from '@gametask/core/base';
import { html, Markup } from '@gametask/core/engine';
import type { Blueprint, State, Test } from '@gametask/world/studio/rules/blueprint';
import { allHold, read } from '@gametask/world/studio/rules/interpret';
import { testText } from '@gametask/world/studio/rules/phrases';
import { Lexer, type MarkedToken, type Token } from 'marked';
import { buttonLabel, type SharedGame } from './shared-game.ts';

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.45 system-ui, sans-serif }
body { max-width: 66rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere }
main { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 2rem }
@media (max-width: 44rem) { main { display: block } }
h2 { font-size: 1.1rem; margin: 1rem 0 .4rem } h3 { font-size: 1rem; margin: 1rem 0 .2rem }
button { font: inherit; padding: .3rem .7rem; margin: 0 .4rem .4rem 0 }
#log { height: 13rem; overflow-y: auto; border: 1px solid #8886; border-radius: 6px; padding: 0 .8rem }
#log p, #rules p { margin: .5rem 0 }
#log b { margin-right: .5rem }
#ending:not(:empty), #trouble:not(:empty) { padding: .7rem 1rem; border-radius: 6px; background: #d3333330; font-weight: 600 }
#ending.won { background: #2a9a4a40 }
#targets { list-style: none; padding: 0; margin: 0 } #targets li { margin: .3rem 0 } #targets small { display: block; opacity: .75 }
#rules { max-width: 44rem } th, td { text-align: left; padding: .1rem 1rem .1rem 0 }
.refused { font-style: italic }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 0 .8rem; margin: 0; font-size: .85rem }
dt { font-weight: 600 }
dd { margin: 0 }`;

// The server keeps the game and draws the page. The script sends moves, and fetches the parts that they change.
const SCRIPT = `
const byId = (id) => document.getElementById(id);
const tabs = new BroadcastChannel('moves');
const toEnd = () => { byId('log').scrollTop = byId('log').scrollHeight; };
const lost = () => { byId('trouble').textContent = 'The server does not answer.'; };
async function refresh() {
  const fresh = new DOMParser().parseFromString(await (await fetch('/', { cache: 'no-store' })).text(), 'text/html');
  const focused = document.activeElement.value;
  for (const id of ['log', 'ending', 'trouble', 'actions', 'targets', 'state']) {
    const [part, next] = [byId(id), fresh.getElementById(id)];
    part.className = next.className;
    if (part.innerHTML !== next.innerHTML) part.replaceChildren(...next.childNodes);
  }
  toEnd();
  // The buttons may be new, and a keyboard's place among them would be lost.
  [...byId('actions').children].find((button) => button.value === focused)?.focus();
}
addEventListener('click', ({ target }) => {
  if (!target.matches('button')) return;
  const request = target.value ? { method: 'act', params: { action: JSON.parse(target.value) } } : { method: 'reset', params: { seed: 1 } };
  fetch('/', { method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', id: 1, ...request }) })
    .then(() => tabs.postMessage(''))
    .then(refresh)
    .catch(lost);
});
tabs.onmessage = onfocus = () => refresh().catch(lost);
toEnd();`;

/** What the protocol shows an agent, with the targets and the design document. */
export function pageOf(blueprint: Blueprint, design: string, { now, log, done }: SharedGame): string {
  const { title, tasks, won, lost } = blueprint;
  const { state, over, actions = [] } = now;
  const hasWon = allHold(won, state);
  const target = (name: string, tests: Test[], isMet: boolean): Markup =>
    html`<li><b>${name}</b>${isMet && ' ✓'}<small>${tests.map((test) => `${testText(test)} (now ${valueText(test, state)})`).join(', and ')}</small></li>`;
  return html`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<title>${title}</title><style>${new Markup(STYLE)}</style>
<h1>${title}</h1>
<main>
<section><div id="log" role="log">${log.map(({ action, text, refused }) => html`<p${!!refused && html` class="refused"`}>${action && html`<b>${action}</b> `}${text}</p>`)}</div>
<p id="ending" role="status" class="${hasWon && 'won'}">${!!over && `${hasWon ? 'You won!' : 'You lost.'} The game is over.`}</p><p id="trouble" role="alert"></p>
<h2>Actions</h2><div id="actions">${(over ? [] : actions).map((action) => html`<button value="${JSON.stringify(action)}">${buttonLabel(action)}</button>`)}</div>
<button id="again">New game</button> <a href="#rules">Read the rules</a></section>
<section><h2>Targets</h2><ul id="targets">${[
    tasks.map((task, index) => target(task.goal, task.done, done.has(index))),
    target('To win', won, hasWon),
    lost && target('You lose at', lost, false),
  ]}</ul>
<h2>State</h2><div id="state">${stateView(state)}</div></section>
</main>
<section id="rules"><h2>Rules</h2>${blocks(new Lexer().lex(design))}</section>
<script>${new Markup(SCRIPT)}</script>
</html>`.source;
}

const isFlat = (value: Json): boolean => typeof value !== 'object' || value === null;

function valueText({ path }: Test, state: State): string {
  const value = read(path, state);
  return Array.isArray(value) ? value.join(', ') || 'none' : JSON.stringify(value);
}

function stateView(value: Json): Markup | string {
  if (Array.isArray(value) && value.every(isFlat)) return value.join(', ') || 'none';
  if (!isRecord(value) && !Array.isArray(value)) return String(value);
  const entries = Object.entries(value);
  if (entries.length > 1 && entries.every(([, item]) => isFlat(item)))
    return entries.map((entry) => entry.join(' ')).join(', ');
  return html`<dl>${entries.map(([key, item]) => html`<dt>${key}</dt><dd>${stateView(item)}</dd>`)}</dl>`;
}

/** A model may have written the document, so its markup stays text. */
function blocks(tokens: Token[]): (Markup | false)[] {
  return (tokens as MarkedToken[]).map((token) => {
    if (token.type === 'heading') return token.depth > 1 && html`<h3>${token.text}</h3>`;
    if (token.type === 'list') return html`<ul>${token.items.map(({ text }) => html`<li>${text}</li>`)}</ul>`;
    if (token.type !== 'table') return token.type !== 'space' && html`<p>${token.raw}</p>`;
    const rows = token.rows.map((row) => html`<tr>${row.map(({ text }) => html`<td>${text}</td>`)}</tr>`);
    return html`<table><tr>${token.header.map(({ text }) => html`<th>${text}</th>`)}</tr>${rows}</table>`;
  });
}
