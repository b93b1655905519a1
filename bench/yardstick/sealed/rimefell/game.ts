import type { Action, Observation } from 'gametask';
import { seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';
import type { Cost, Gear, Item, Structure, Terrain, Weather } from './content.ts';
import { CHILL, FELL, GEAR, HEADINGS, MEALS, NEXT_WEATHER, STRUCTURES, YIELDS } from './content.ts';

export interface Tile {
  terrain: Terrain;
  stock: number;
  built: Structure[];
  fuel: number;
  snared: boolean;
}

export interface Fell {
  clock: { day: number; hour: number };
  sky: { now: Weather; forecast: Weather; air: number; felt: number };
  walker: {
    at: { x: number; y: number };
    body: { health: number; warmth: number; belly: number };
    pack: Record<Item, number>;
    gear: Gear[];
  };
  map: Tile[][];
  fate: 'stranded' | 'rescued' | 'dead';
}

interface Choice {
  action: Action;
  obstacle?: string;
  hours: number;
  perform(): string;
}

const PACK_LIMIT = 20;
const FULL_STOCK = 3;
const MAX_FUEL = 9;
const DAWN = 6;

function newFell(): Fell {
  return {
    clock: { day: 1, hour: 8 },
    sky: { now: 'clear', forecast: 'clear', air: 2, felt: 2 },
    walker: {
      at: { x: 1, y: 2 },
      body: { health: 100, warmth: 80, belly: 90 },
      pack: { wood: 0, stone: 0, reed: 0, berries: 1, hare: 0, roast: 0 },
      gear: [],
    },
    map: FELL.map((row) =>
      row.map((terrain) => ({ terrain, stock: YIELDS[terrain] ? FULL_STOCK : 0, built: [], fuel: 0, snared: false })),
    ),
    fate: 'stranded',
  };
}

const pairs = (cost: Cost) => Object.entries(cost) as [Item, number][];
const gauge = (value: number) => Math.max(0, Math.min(100, value));

function baseTemperature(hour: number): number {
  if (hour >= 8 && hour < 18) return 2;
  return hour >= 22 || hour < DAWN ? -6 : -2;
}

export function createRimefell(bugs: ReadonlySet<string> = new Set()): Engine<Fell> {
  let fell = newFell();
  let dice = seededDice(0);
  let news: string[] = [];

  const here = () => fell.map[fell.walker.at.y]?.[fell.walker.at.x] as Tile;
  const packRoom = () => PACK_LIMIT - Object.values(fell.walker.pack).reduce((sum, count) => sum + count, 0);

  function lacking(cost: Cost): string | undefined {
    const short = pairs(cost).find(([item, count]) => fell.walker.pack[item] < count);
    return short && `You need ${short[1]} ${short[0]} for that.`;
  }

  function spend(cost: Cost): void {
    for (const [item, count] of pairs(cost)) fell.walker.pack[item] -= count;
  }

  function stow(item: Item, amount: number): number {
    const taken = Math.max(0, Math.min(amount, packRoom()));
    fell.walker.pack[item] += taken;
    return taken;
  }

  function rollForecast(): void {
    const options = NEXT_WEATHER[fell.sky.now];
    fell.sky.forecast = options[dice.between(0, options.length - 1)] ?? 'clear';
  }

  function readThermometer(): void {
    const { sky, walker } = fell;
    const tile = here();
    sky.air = baseTemperature(fell.clock.hour) + CHILL[sky.now] - (tile.terrain === 'summit' ? 3 : 0);
    let cover = walker.gear.includes('cloak') ? 5 : 0;
    if (tile.built.includes('shelter')) cover = bugs.has('shelter-replaces-cloak') ? 6 : cover + 6;
    sky.felt = sky.air + cover + (tile.fuel > 0 ? 14 : 0);
  }

  function breakDawn(): void {
    for (const tile of fell.map.flat()) {
      if (YIELDS[tile.terrain]) tile.stock = Math.min(FULL_STOCK, tile.stock + 1);
      if (tile.built.includes('snare')) tile.snared = true;
    }
    news.push('Dawn breaks.');
  }

  function passHour(asleep: boolean): void {
    const { clock, sky } = fell;
    const { body } = fell.walker;
    readThermometer();
    body.warmth = gauge(body.warmth + (sky.felt >= 5 ? 8 : Math.min(0, sky.felt)));
    body.belly = gauge(body.belly - (asleep ? 1 : 2));
    const harm = (body.warmth === 0 ? 10 : 0) + (body.belly === 0 ? 5 : 0);
    body.health = gauge(body.health - harm + (asleep && harm === 0 ? 5 : 0));
    if (body.health === 0) {
      fell.fate = 'dead';
      news.push('The fell has taken you.');
    }
    for (const tile of fell.map.flat()) {
      if (tile.fuel === 0) continue;
      tile.fuel--;
      if (tile.fuel === 0 && tile === here()) news.push('The fire goes out.');
    }
    clock.hour = (clock.hour + 1) % 24;
    if (clock.hour === 0) clock.day++;
    if (clock.hour % 6 === 0) {
      if (sky.forecast !== sky.now) news.push(`The weather turns to ${sky.forecast}.`);
      sky.now = sky.forecast;
      rollForecast();
    }
    if (clock.hour === DAWN && !(asleep && bugs.has('dawn-slept-through'))) breakDawn();
  }

  function walks(): Choice[] {
    const { at } = fell.walker;
    return HEADINGS.flatMap(({ name, dx, dy }) => {
      const target = fell.map[at.y + dy]?.[at.x + dx];
      if (!target) return [];
      return {
        action: { kind: 'walk', heading: name },
        obstacle: target.terrain === 'tarn' ? 'The ice on the tarn will not bear you.' : undefined,
        hours: fell.sky.now === 'blizzard' ? 2 : 1,
        perform() {
          fell.walker.at = { x: at.x + dx, y: at.y + dy };
          return `You walk ${name} to the ${target.terrain}.`;
        },
      };
    });
  }

  function harvests(): Choice[] {
    const tile = here();
    const found = YIELDS[tile.terrain];
    const full = packRoom() <= 0 ? 'Your pack is full.' : undefined;
    const list: Choice[] = [];
    if (found) {
      list.push({
        action: { kind: 'gather' },
        obstacle: tile.stock === 0 ? 'This place is picked bare.' : full,
        hours: 1,
        perform() {
          const bonus = found.item === 'wood' && fell.walker.gear.includes('axe') ? 2 : 0;
          const amount = found.amount + bonus;
          const taken = stow(found.item, amount);
          tile.stock--;
          return `You gather ${bugs.has('gather-reports-full-yield') ? amount : taken} ${found.item}.`;
        },
      });
    }
    if (tile.snared) {
      list.push({
        action: { kind: 'empty-snare' },
        obstacle: full,
        hours: 0,
        perform() {
          tile.snared = false;
          stow('hare', 1);
          return 'You take a hare from the snare.';
        },
      });
    }
    return list;
  }

  function dismantle(structure: Structure): string {
    const tile = here();
    tile.built = tile.built.filter((other) => other !== structure);
    if (structure === 'firepit' && !bugs.has('fire-outlives-pit')) tile.fuel = 0;
    if (structure === 'snare') tile.snared = false;
    for (const [item, count] of pairs(STRUCTURES[structure])) stow(item, Math.floor(count / 2));
    return `You take the ${structure} apart.`;
  }

  function works(): Choice[] {
    const tile = here();
    const list: Choice[] = [];
    for (const [structure, cost] of Object.entries(STRUCTURES) as [Structure, Cost][]) {
      if (tile.built.includes(structure)) {
        list.push({ action: { kind: 'dismantle', structure }, hours: 1, perform: () => dismantle(structure) });
      } else if (structure !== 'beacon' || tile.terrain === 'summit') {
        list.push({
          action: { kind: 'build', structure },
          obstacle: lacking(cost),
          hours: 1,
          perform() {
            spend(cost);
            tile.built.push(structure);
            return `You build a ${structure}.`;
          },
        });
      }
    }
    for (const [gear, cost] of Object.entries(GEAR) as [Gear, Cost][]) {
      if (fell.walker.gear.includes(gear)) continue;
      list.push({
        action: { kind: 'craft', gear },
        obstacle: lacking(cost),
        hours: 1,
        perform() {
          spend(bugs.has('craft-spends-first-material') ? Object.fromEntries(pairs(cost).slice(0, 1)) : cost);
          fell.walker.gear.push(gear);
          return `You finish the ${gear}.`;
        },
      });
    }
    return list;
  }

  function campChores(): Choice[] {
    const tile = here();
    const list: Choice[] = [];
    if (tile.built.includes('firepit')) {
      list.push({
        action: { kind: 'stoke' },
        obstacle: tile.fuel + 3 > MAX_FUEL ? 'The pit will hold no more.' : lacking({ wood: 1 }),
        hours: 0,
        perform() {
          spend({ wood: 1 });
          tile.fuel = bugs.has('stoke-resets-fuel') ? 3 : tile.fuel + 3;
          return `The fire will burn for ${tile.fuel} hours.`;
        },
      });
      list.push({
        action: { kind: 'cook' },
        obstacle: tile.fuel === 0 ? 'The pit is cold.' : lacking({ hare: 1 }),
        hours: 1,
        perform() {
          spend({ hare: 1 });
          stow('roast', 1);
          return 'You roast a hare.';
        },
      });
    }
    if (tile.built.includes('shelter')) {
      list.push({ action: { kind: 'sleep' }, hours: 6, perform: () => 'You crawl into the shelter and sleep.' });
    }
    if (tile.built.includes('beacon')) {
      list.push({
        action: { kind: 'signal' },
        obstacle: fell.sky.now === 'blizzard' ? 'Nobody would see it in this blizzard.' : lacking({ reed: 3 }),
        hours: 0,
        perform() {
          spend({ reed: 3 });
          fell.fate = 'rescued';
          return 'The beacon roars. Lanterns start up from the valley: you are rescued.';
        },
      });
    }
    return list;
  }

  function packChores(): Choice[] {
    const { pack, body } = fell.walker;
    const list: Choice[] = [];
    for (const [item, count] of pairs(pack)) {
      if (count === 0) continue;
      const filling = MEALS[item];
      if (filling) {
        list.push({
          action: { kind: 'eat', item },
          obstacle: body.belly === 100 ? 'You are not hungry.' : undefined,
          hours: 0,
          perform() {
            pack[item]--;
            body.belly = gauge(body.belly + filling);
            return `You eat the ${item}.`;
          },
        });
      }
      list.push({
        action: { kind: 'drop', item },
        hours: 0,
        perform() {
          pack[item]--;
          return `You throw away 1 ${item}.`;
        },
      });
    }
    return list;
  }

  function choices(): Choice[] {
    if (fell.fate !== 'stranded') return [];
    const wait = { action: { kind: 'wait' }, hours: 1, perform: () => 'You wait for an hour.' };
    return [...walks(), ...harvests(), ...works(), ...campChores(), ...packChores(), wait];
  }

  function observe(text: string, rejected = false): Observation<Fell> {
    const actions = choices().map((choice) => choice.action);
    return { state: fell, actions, text, rejected, over: fell.fate !== 'stranded' };
  }

  return {
    reset({ seed }) {
      dice = seededDice(seed);
      fell = newFell();
      rollForecast();
      return observe('You have lost the path on Rimefell. A beacon on the summit would be seen from the valley.');
    },
    act(action) {
      const choice = choices().find((one) => Object.entries(one.action).every(([key, value]) => action[key] === value));
      if (!choice) return observe('You cannot do that here.', true);
      if (choice.obstacle) return observe(choice.obstacle, true);
      news = [choice.perform()];
      for (let hour = 0; hour < choice.hours && fell.fate === 'stranded'; hour++) passHour(action.kind === 'sleep');
      readThermometer();
      return observe(news.join(' '));
    },
  };
}
