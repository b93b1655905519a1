import { html, Markup } from '@gametask/core/engine';
import type { Blueprint } from '@gametask/world/studio/rules/blueprint';

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.45 system-ui, sans-serif }
body { max-width: 62rem; margin: 1.5rem auto; padding: 0 1rem }
main { display: grid; grid-template-columns: 3fr 2fr; gap: 2rem }
@media (max-width: 44rem) { main { display: block } }
h2 { font-size: 1rem; margin: 1rem 0 .4rem }
button { font: inherit; padding: .3rem .7rem; margin: 0 .4rem .4rem 0 }
#log { height: 16rem; overflow-y: auto; border: 1px solid #8886; border-radius: 6px; padding: 0 .8rem }
#log p { margin: .5rem 0 }
#log b { margin-right: .5rem }
.refused { font-style: italic }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0 .8rem; margin: 0; font-size: .85rem }
dt { font-weight: 600 }
dd { margin: 0 }`;

const SCRIPT = `
const make = (tag, ...children) => { const node = document.createElement(tag); node.append(...children); return node; };
const [log, actions, state] = ['log', 'actions', 'state'].map((id) => document.getElementById(id));
const isFlat = (value) => typeof value !== 'object' || value === null;
function view(value) {
  if (isFlat(value)) return String(value);
  if (Array.isArray(value) && value.every(isFlat)) return value.join(', ') || 'none';
  const entries = Object.entries(value);
  if (entries.length > 1 && entries.every(([, item]) => isFlat(item))) return entries.map((entry) => entry.join(' ')).join(', ');
  return make('dl', ...entries.flatMap(([key, item]) => [make('dt', key), make('dd', view(item))]));
}
async function send(method, params, label) {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
  const { result, error } = await fetch('/', { method: 'POST', body })
    .then((response) => response.json())
    .catch(() => ({ error: { message: 'the server does not answer' } }));
  if (method === 'reset') log.replaceChildren();
  const line = make('p', label ? make('b', label) : '', error ? 'The game stopped: ' + error.message : result.text);
  if (result?.rejected) line.className = 'refused';
  log.append(line, result?.over ? make('p', make('b', 'The game is over.')) : '');
  log.scrollTop = log.scrollHeight;
  if (result) state.replaceChildren(view(result.state));
  actions.replaceChildren(...(result?.actions ?? []).map((action) => {
    const button = make('button', Object.values(action).join(' ').replaceAll('_', ' '));
    button.onclick = () => send('act', { action }, button.textContent);
    return button;
  }));
  // The buttons are new, so a keyboard's place among them would be lost.
  [...actions.children].find((button) => button.textContent === label)?.focus();
}
document.getElementById('again').onclick = () => send('reset', { seed: 1 });
send('reset', { seed: 1 });`;

/** It shows people just what the protocol shows an agent: the text, the actions on offer and the state. */
export function pageOf({ title, tasks }: Blueprint): string {
  return html`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<title>${title}</title><style>${new Markup(STYLE)}</style>
<h1>${title}</h1>
<main>
<section><div id="log" role="log"></div>
<h2>Actions</h2><div id="actions"></div>
<h2>Tasks</h2><ul>${tasks.map(({ goal }) => html`<li>${goal}</li>`)}</ul>
<button id="again">New game</button></section>
<section id="state" aria-label="State"></section>
</main>
<script>${new Markup(SCRIPT)}</script>
</html>`.source;
}
