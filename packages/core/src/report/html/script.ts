/** The page's only script: filters, search, the theme, and the viewer of pictures. */
export const SCRIPT = `
const byId = (id) => document.getElementById(id);
const [search, viewer, stage, position] = ['search', 'viewer', 'stage', 'position'].map(byId);
const filters = [...document.querySelectorAll('nav button')];
const entries = [...document.querySelectorAll('.entry')];
const openedBySearch = new Set();

/** The texts that show once an entry is open. What is folded within it is left out. */
function textsOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return [node];
  if (node.matches('thead')) return [];
  return node.matches('details:not([open], .entry)') ? textsOf(node.firstChild) : [...node.childNodes].flatMap(textsOf);
}
function filter() {
  const wanted = filters.filter((button) => button.ariaPressed === 'true').map((button) => button.dataset.standing);
  const words = search.value.toLowerCase().match(/\\S+/g) ?? [];
  const hasAll = (texts) => words.every((word) => texts.some(({ data }) => data.toLowerCase().includes(word)));
  const marks = [];
  for (const entry of openedBySearch) entry.open = false;
  openedBySearch.clear();
  for (const entry of entries) {
    const texts = words.length > 0 ? textsOf(entry) : [];
    entry.hidden = (wanted.length > 0 && !wanted.includes(entry.dataset.standing)) || !hasAll(texts);
    if (entry.hidden) continue;
    if (!entry.open && !hasAll(textsOf(entry.firstChild))) entry.open = !!openedBySearch.add(entry);
    for (const text of texts) for (const word of words) {
      const at = text.data.toLowerCase().indexOf(word);
      if (at >= 0) marks.push(new StaticRange({ startContainer: text, startOffset: at, endContainer: text, endOffset: at + word.length }));
    }
  }
  CSS.highlights?.set('found', new Highlight(...marks.slice(0, 2000)));
  byId('suspicions')?.toggleAttribute('hidden', !document.querySelector('.suspicion:not([hidden])'));
  byId('none').hidden = entries.some((entry) => !entry.hidden);
}
search.addEventListener('input', filter);

let shots = [];
let playing;
function show(index) {
  position.value = index;
  const shot = shots[position.value];
  stage.src = shot.querySelector('img').src;
  stage.alt = byId('caption').textContent = shot.textContent;
}
function play(on) {
  clearInterval(playing);
  byId('play').textContent = on ? 'Pause' : 'Play';
  if (on && position.value === position.max) show(0);
  playing = on ? setInterval(() => { move(1); if (position.value === position.max) play(false); }, 600) : undefined;
}
const move = (by) => show(Number(position.value) + by);
function view(button) {
  shots = [...button.closest('[data-pictures]').querySelectorAll('.shot')];
  position.max = shots.length - 1;
  show(Math.max(0, shots.indexOf(button)));
  viewer.showModal();
  play(button.matches('.play'));
}
position.addEventListener('input', () => { play(false); move(0); });
viewer.addEventListener('close', () => play(false));

const actions = {
  theme() {
    const { style } = document.documentElement;
    const dark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
    style.colorScheme = dark ? 'light' : 'dark';
  },
  play: () => play(!playing),
  back() { play(false); move(-1); },
  forward() { play(false); move(1); },
  size(button) { button.ariaPressed = String(viewer.classList.toggle('actual')); },
  close: () => viewer.close(),
};
document.addEventListener('click', ({ target }) => {
  const button = target.closest('button');
  const linked = byId(target.closest('a')?.hash.slice(1));
  if (linked) {
    for (const other of filters) other.ariaPressed = 'false';
    search.value = '';
    filter();
    linked.open = true;
  } else if (filters.includes(button)) {
    button.ariaPressed = String(button.ariaPressed !== 'true');
    filter();
  } else if (button?.matches('.shot, .play')) view(button);
  else actions[button?.id]?.(button);
});
document.addEventListener('keydown', (event) => {
  const step = viewer.open && event.target !== position && { ArrowLeft: actions.back, ArrowRight: actions.forward }[event.key];
  if (step) step();
  else if (event.key === '/' && event.target !== search && !viewer.open) search.focus();
  else return;
  event.preventDefault();
});
`;
