import type { Action, Observation } from 'gametask';
import { items } from '../content/items.ts';
import { byId } from '../content/types.ts';
import type { RealmState } from '../engine/state.ts';
import { sprite } from './sprites.ts';

type Child = Node | string;

interface Screen {
  state: RealmState;
  offered: Action[];
  send(action: Action): void;
}

function el(tag: string, attributes: Record<string, string>, ...children: Child[]): HTMLElement {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const iconUrls = new Map<string, string>();

function icon(item: string): HTMLElement {
  const src = iconUrls.get(item) ?? sprite(item).toDataURL();
  iconUrls.set(item, src);
  return el('img', { class: 'icon', src, alt: '' });
}

const itemName = (id: unknown): string => byId(items, String(id)).name;

/** `name` is what a screen reader says, and is unique on the page; `face` is what shows, when that is shorter. */
function button({ send }: Screen, action: Action, name: string, ...face: Child[]): HTMLElement {
  const attributes = { type: 'button', class: action.kind, 'aria-label': name, title: name };
  const element = el('button', attributes, ...(face.length > 0 ? face : [name]));
  element.addEventListener('click', () => send(action));
  return element;
}

/** The button, if the game offers its action. */
function ifOffered(screen: Screen, action: Action, name: string, ...face: Child[]): HTMLElement[] {
  const isSame = (offer: Action): boolean => Object.entries(action).every(([key, value]) => offer[key] === value);
  return screen.offered.some(isSame) ? [button(screen, action, name, ...face)] : [];
}

const bar = (text: string, share: number, fill: string): HTMLElement =>
  el('div', { class: 'bar', style: `--share:${100 * share}%;--fill:${fill}` }, text);

function character(screen: Screen): Child[] {
  const { player, kills } = screen.state;
  const stats = {
    Attack: player.attack,
    Defence: player.defence,
    Gold: player.gold,
    Banked: player.banked,
    Lives: player.lives,
    Kills: kills,
  };
  const worn = Object.values(player.equipment).filter((item) => item !== null);
  return [
    el('h2', {}, `${player.name}, level ${player.level}`),
    bar(`${player.hp} / ${player.maxHp} HP`, player.hp / player.maxHp, '#a8322a'),
    bar(`${player.xp} / ${player.xpToLevelUp} XP`, player.xp / player.xpToLevelUp, '#5a48a8'),
    el(
      'div',
      { class: 'stats' },
      ...Object.entries(stats).map(([name, value]) => el('p', {}, `${name} `, el('b', {}, `${value}`))),
    ),
    ...worn.map((item) =>
      el(
        'div',
        { class: 'row' },
        icon(item),
        el('span', {}, itemName(item)),
        ...ifOffered(screen, { kind: 'unequip', item }, `Unequip ${itemName(item)}`, 'Unequip'),
      ),
    ),
    ...player.effects.map(({ id, turnsLeft }) => el('p', {}, el('small', {}, `${id}: ${turnsLeft} turns left`))),
  ];
}

function bag(screen: Screen): Child[] {
  const rows = screen.state.player.inventory.map(({ id: item, name, count }) =>
    el(
      'div',
      { class: 'row' },
      icon(item),
      el('span', {}, count > 1 ? `${name} ×${count}` : name),
      ...ifOffered(screen, { kind: 'use', item }, `Use ${name} from the bag`, 'Use'),
      ...ifOffered(screen, { kind: 'equip', item }, `Equip ${name}`, 'Equip'),
      ...ifOffered(screen, { kind: 'sell', item }, `Sell ${name}`, 'Sell'),
      ...ifOffered(screen, { kind: 'drop', item }, `Drop ${name}`, '×'),
    ),
  );
  return [el('h2', {}, 'Bag'), ...rows];
}

const quickBar = (screen: Screen): Child[] =>
  screen.state.player.inventory.flatMap(({ id: item, name, count }) =>
    ifOffered(
      screen,
      { kind: 'quickUse', item },
      `Use ${name} from the quick bar`,
      icon(item),
      el('span', {}, `${count}`),
    ),
  );

function nearby(screen: Screen): HTMLElement[] {
  const { entities } = screen.state.zone;
  return entities.flatMap((entity) => {
    const { id, name, kind } = entity;
    if (kind === 'npc') return ifOffered(screen, { kind: 'talk', to: id }, `Talk to ${name}`);
    if (kind === 'resource')
      return ifOffered(screen, { kind: 'gather', item: entity.item }, `Gather ${itemName(entity.item)}`);
    if (kind === 'object') return ifOffered(screen, { kind: 'interact', object: id }, `Use the ${name}`);
    // One button for each kind of foe; it strikes the weakest.
    const leads = kind === 'foe' && entities.find((other) => other.name === name) === entity;
    const canFight = screen.offered.some((offer) => offer.kind === 'attack');
    return leads && canFight ? [button(screen, { kind: 'attack', target: entity.type }, `Attack ${name}`)] : [];
  });
}

function actions(screen: Screen): Child[] {
  const { zone, recipes } = screen.state;
  const transfers = screen.offered.filter(({ kind }) => kind === 'deposit' || kind === 'withdraw');
  const groups = {
    Nearby: nearby(screen),
    Travel: zone.exits.flatMap(({ to, name }) => ifOffered(screen, { kind: 'move', to }, `Go to ${name}`)),
    Shop: zone.shop.flatMap(({ item, name, price }) =>
      ifOffered(screen, { kind: 'buy', item }, `Buy ${name}`, `Buy ${name} `, el('small', {}, `${price}g`)),
    ),
    Craft: recipes.flatMap(({ item, name, needs }) => {
      const parts = Object.entries(needs).map(([part, count]) => `${count} ${part}`);
      return ifOffered(
        screen,
        { kind: 'craft', item },
        `Craft ${name}`,
        `Craft ${name} `,
        el('small', {}, parts.join(', ')),
      );
    }),
    Other: [
      ...ifOffered(screen, { kind: 'rest' }, 'Rest at the inn'),
      ...transfers.map((action) =>
        button(screen, action, `${action.kind === 'deposit' ? 'Deposit' : 'Withdraw'} ${action.amount} gold`),
      ),
      ...ifOffered(screen, { kind: 'wait' }, 'Wait'),
      ...ifOffered(screen, { kind: 'relog' }, 'Relog'),
    ],
  };
  return Object.entries(groups).flatMap(([title, buttons]) =>
    buttons.length > 0 ? [el('div', { class: 'group' }, el('h3', {}, title), ...buttons)] : [],
  );
}

function quests(screen: Screen): Child[] {
  const entries = Object.entries(screen.state.quests).flatMap(([quest, entry]) => {
    const { title, status, objective, required } = entry;
    if (status === 'complete') return [el('div', { class: 'quest' }, el('small', {}, `${title}: complete`))];
    if (status !== 'active') return [];
    const done = 'kills' in entry ? entry.kills : entry.progress;
    return el(
      'div',
      { class: 'quest' },
      el('h3', {}, title),
      el('p', {}, objective),
      bar(`${done} / ${required}`, done / required, '#4d7f35'),
      ...ifOffered(screen, { kind: 'turnIn', quest }, `Turn in ${title}`, 'Turn in'),
      ...ifOffered(screen, { kind: 'abandon', quest }, `Abandon ${title}`, 'Abandon'),
    );
  });
  return [
    el('h2', {}, 'Quest log'),
    ...(entries.length > 0 ? entries : [el('small', {}, 'People marked with ! have work for you.')]),
  ];
}

function modal(screen: Screen): Child[] {
  const { player, notice, dialogue } = screen.state;
  const box = (title: string, text: string, buttons: Child[]): Child[] => [
    el(
      'div',
      { class: 'panel', role: 'dialog', 'aria-label': title },
      el('h2', {}, title),
      el('p', {}, text),
      ...buttons,
    ),
  ];
  if (player.lives === 0) return box('Game over', 'The shrine no longer answers.', []);
  if (player.hp === 0)
    return box('You have died', `Lives left: ${player.lives}.`, [button(screen, { kind: 'revive' }, 'Revive')]);
  if (notice) return box('Notice', notice, [button(screen, { kind: 'dismiss' }, 'Dismiss')]);
  if (!dialogue) return [];
  return box(
    dialogue.name,
    dialogue.line,
    dialogue.options.map(({ id, text }) => button(screen, { kind: 'choose', option: id }, text)),
  );
}

function map({ state }: Screen): Child[] {
  const svg = (tag: string, attributes: Record<string, string | number>, ...children: Child[]): SVGElement => {
    const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    element.append(...children);
    return element;
  };
  const at = ({ x, y }: { x: number; y: number }): [number, number] => [22 + x * 46, 12 + y * 34];
  const roads = state.map.flatMap((zone) => zone.roads.map((to) => `M${at(zone)}L${at(byId(state.map, to))}`));
  const marks = state.map.flatMap((zone) => {
    const [x, y] = at(zone);
    const fill = zone.id === state.zone.id ? '#f0c05a' : zone.visited ? '#a2967f' : '#3a3022';
    return [
      svg('circle', { cx: x, cy: y, r: 6, fill, stroke: '#7a6240' }),
      svg('text', { x, y: y + 17, fill: '#c9bda4', 'font-size': 10, 'text-anchor': 'middle' }, zone.id),
    ];
  });
  return [
    svg(
      'svg',
      { viewBox: '0 0 228 136' },
      svg('path', { d: roads.join(''), stroke: '#54432c', 'stroke-width': 2 }),
      ...marks,
    ),
  ];
}

function place({ state: { zone, environment } }: Screen): Child[] {
  return [el('h1', {}, zone.name), el('small', {}, `${environment.hour}:00, ${environment.weather}`)];
}

const chat = ({ state }: Screen): Child[] =>
  state.chat.slice(-8).map(({ from, message }) => el('p', {}, el('b', {}, `${from}: `), message));

const PANELS = { character, bag, 'quick-bar': quickBar, actions, quests, modal, map, place, chat };

export function showPanels(
  { state, actions: offered = [], text = '', rejected }: Observation<RealmState>,
  send: Screen['send'],
): void {
  const focused = document.activeElement?.getAttribute('aria-label');
  for (const [id, panel] of Object.entries(PANELS))
    document.getElementById(id)?.replaceChildren(...panel({ state, offered, send }));
  const message = document.getElementById('message') as HTMLElement;
  message.textContent = text;
  message.classList.toggle('refused', rejected === true);
  // The buttons are new, so a keyboard player would otherwise lose their place.
  if (focused) document.querySelector<HTMLElement>(`button[aria-label="${CSS.escape(focused)}"]`)?.focus();
}
