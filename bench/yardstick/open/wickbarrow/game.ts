import type { Action, Observation } from 'gametask';
import { seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';
import type { Direction, Item, Loot, Species } from './content.ts';
import { BESTIARY, LOOT_GLYPHS, MONSTER_GLYPHS, PLANS, STEPS } from './content.ts';

type Point = { x: number; y: number };
type Monster = Point & { id: number; species: Species; hp: number };
type Floor = { tiles: string[][]; monsters: Monster[]; loot: (Point & { what: Loot })[] };

type Hero = Point & {
  hp: number;
  maxHp: number;
  level: number;
  xp: number;
  poison: number;
  gold: number;
  keys: { bronze: number; silver: number };
  pack: { item: Item; equipped: boolean }[];
};

export interface Barrow {
  status: 'delving' | 'dead' | 'escaped';
  life: number;
  turn: number;
  depth: number;
  hero: Hero;
  floor: Floor;
  log: string[];
}

const PACK_SIZE = 4;
const SIGHT = 3;
const XP_PER_LEVEL = 4;
const LOG_LENGTH = 6;

const distance = (a: Point, b: Point) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);

function newHero(gold: number): Hero {
  return { x: 1, y: 1, hp: 18, maxHp: 18, level: 1, xp: 0, poison: 0, gold, keys: { bronze: 0, silver: 0 }, pack: [] };
}

function digFloor(depth: number): Floor {
  const floor: Floor = { tiles: [], monsters: [], loot: [] };
  floor.tiles = (PLANS[depth - 1] ?? []).map((row, y) =>
    [...row].map((glyph, x) => {
      const what = LOOT_GLYPHS[glyph];
      const species = MONSTER_GLYPHS[glyph];
      if (what) floor.loot.push({ x, y, what });
      if (species) {
        floor.monsters.push({ id: depth * 10 + floor.monsters.length, species, hp: BESTIARY[species].hp, x, y });
      }
      return what || species ? '.' : glyph;
    }),
  );
  return floor;
}

class Wickbarrow implements Engine<Barrow> {
  private readonly bugs: ReadonlySet<string>;
  private dice = seededDice(0);
  private visited = new Map<number, Floor>();
  private told: string[] = [];
  private state!: Barrow;

  constructor(bugs: ReadonlySet<string>) {
    this.bugs = bugs;
  }

  reset({ seed }: { seed: number }): Observation<Barrow> {
    this.dice = seededDice(seed);
    this.beginLife(1, newHero(0));
    return this.observe('You light your wick and climb down into the barrow.');
  }

  act(action: Action): Observation<Barrow> {
    const offered = this.offers().some(
      (offer) => offer.kind === action.kind && offer.dir === action.dir && offer.slot === action.slot,
    );
    if (!offered) return this.observe('You cannot do that now.', true);
    if (action.kind === 'restart') return this.restart();

    this.told = [];
    const refusal = this.perform(action);
    if (refusal) return this.observe(refusal, true);
    this.state.turn++;
    if (this.state.status === 'delving') this.endTurn();
    const text = this.told.join(' ');
    this.state.log = [text, ...this.state.log].slice(0, LOG_LENGTH);
    return this.observe(text);
  }

  private beginLife(life: number, hero: Hero) {
    const floor = digFloor(1);
    this.visited = new Map([[1, floor]]);
    this.state = { status: 'delving', life, turn: 0, depth: 1, hero, floor, log: [] };
  }

  private restart() {
    const { hero, life } = this.state;
    const heir = newHero(Math.floor(hero.gold / 2));
    if (this.bugs.has('heirKeepsPoison')) heir.poison = hero.poison;
    this.beginLife(life + 1, heir);
    return this.observe(`Your heir takes up the wick and ${heir.gold} gold.`);
  }

  private observe(text: string, rejected = false): Observation<Barrow> {
    return { state: this.state, text, rejected, actions: this.offers(), over: this.state.status === 'escaped' };
  }

  private offers(): Action[] {
    const { status, hero, floor, depth } = this.state;
    if (status === 'escaped') return [];
    if (status === 'dead') return [{ kind: 'restart' }];
    const offers: Action[] = Object.keys(STEPS).map((dir) => ({ kind: 'move', dir }));
    offers.push({ kind: 'wait' });
    if (floor.loot.some((loot) => distance(loot, hero) === 0)) offers.push({ kind: 'take' });
    if (this.tileAt(hero) === '>') offers.push({ kind: 'descend' });
    if (this.tileAt(hero) === '<' && depth > 1) offers.push({ kind: 'ascend' });
    if (this.tileAt(hero) === 'O') offers.push({ kind: 'escape' });
    for (const slot of hero.pack.keys()) offers.push({ kind: 'use', slot }, { kind: 'drop', slot });
    return offers;
  }

  /** Returns the reason if the action is refused. */
  private perform(action: Action): string | undefined {
    switch (action.kind) {
      case 'move':
        return this.move(action.dir as Direction);
      case 'take':
        return this.take();
      case 'use':
        return this.use(Number(action.slot));
      case 'drop':
        this.drop(Number(action.slot));
        return;
      case 'descend':
        this.takeStairs(1);
        return;
      case 'ascend':
        this.takeStairs(-1);
        return;
      case 'escape':
        if (!this.state.hero.pack.some(({ item }) => item === 'crown')) return 'You will not leave without the crown.';
        this.state.status = 'escaped';
        this.say('You climb into the daylight with the crown.');
        return;
      default:
        this.say('You wait.');
        return;
    }
  }

  private say(line: string) {
    this.told.push(line);
  }

  private tileAt({ x, y }: Point) {
    return this.state.floor.tiles[y]?.[x] ?? '#';
  }

  private monsterAt(point: Point) {
    return this.state.floor.monsters.find((monster) => distance(monster, point) === 0);
  }

  private hasEquipped(item: Item) {
    return this.state.hero.pack.some((held) => held.item === item && held.equipped);
  }

  private move(dir: Direction): string | undefined {
    const { hero, floor } = this.state;
    const target = { x: hero.x + STEPS[dir].x, y: hero.y + STEPS[dir].y };
    const tile = this.tileAt(target);
    const monster = this.monsterAt(target);
    if (tile === '#') return 'A wall is in the way.';
    if (monster) {
      this.wound(monster, this.dice.between(1, 3) + (this.hasEquipped('sword') ? 2 : 0));
    } else if (tile === 'B' || tile === 'S') {
      const metal = tile === 'B' ? 'bronze' : 'silver';
      if (hero.keys[metal] === 0) return `The door needs a ${metal} key.`;
      hero.keys[this.bugs.has('silverDoorSpendsBronze') ? 'bronze' : metal]--;
      floor.tiles[target.y]?.splice(target.x, 1, '.');
      this.say(`You unlock the ${metal} door.`);
    } else {
      Object.assign(hero, target);
      this.say(`You walk ${dir}.`);
      if (tile === '^') this.hurt(3, 'Spikes stab you');
    }
    return;
  }

  private take(): string | undefined {
    const { hero, floor } = this.state;
    const loot = floor.loot.findLast((lying) => distance(lying, hero) === 0);
    if (!loot) return 'There is nothing here.';
    let found = `the ${loot.what}`;
    if (loot.what === 'gold') {
      const coins = this.dice.between(10, 15);
      hero.gold += coins;
      found = `${coins} gold`;
    } else if (loot.what === 'bronze key') {
      hero.keys.bronze++;
    } else if (loot.what === 'silver key') {
      hero.keys.silver++;
    } else {
      const full = this.bugs.has('packHoldsFive') ? hero.pack.length > PACK_SIZE : hero.pack.length >= PACK_SIZE;
      if (full) return 'Your pack is full.';
      hero.pack.push({ item: loot.what, equipped: false });
    }
    floor.loot.splice(floor.loot.indexOf(loot), 1);
    this.say(`You take ${found}.`);
    return;
  }

  private use(slot: number): string | undefined {
    const { hero } = this.state;
    const held = hero.pack[slot];
    if (!held || held.item === 'crown') return 'It is not yours to wear.';
    if (held.item === 'sword' || held.item === 'mail') {
      held.equipped = !held.equipped;
      this.say(`You ${held.equipped ? 'equip' : 'put away'} the ${held.item}.`);
      return;
    }
    if (held.item === 'potion') {
      if (hero.hp >= hero.maxHp) return 'You are not hurt.';
      const healed = this.bugs.has('potionOverheals') ? 8 : Math.min(8, hero.maxHp - hero.hp);
      hero.hp += healed;
      this.say(`The potion restores ${healed} health.`);
    } else if (held.item === 'antidote') {
      if (hero.poison === 0) return 'You are not poisoned.';
      hero.poison = 0;
      this.say('The poison leaves you.');
    } else {
      this.readScroll();
    }
    hero.pack.splice(slot, 1);
    return;
  }

  private readScroll() {
    const { hero, floor } = this.state;
    this.say('The scroll bursts into embers.');
    const monsters = this.bugs.has('embersSkipAfterKill') ? floor.monsters : [...floor.monsters];
    for (const monster of monsters) {
      if (distance(monster, hero) <= SIGHT) this.wound(monster, 5);
    }
  }

  private drop(slot: number) {
    const { hero, floor } = this.state;
    for (const { item } of hero.pack.splice(slot, 1)) {
      floor.loot.push({ x: hero.x, y: hero.y, what: item });
      this.say(`You drop the ${item}.`);
    }
  }

  private takeStairs(change: 1 | -1) {
    const { state } = this;
    state.depth += change;
    const forgotten = change > 0 && this.bugs.has('descendingRebuildsFloor');
    state.floor = (forgotten ? undefined : this.visited.get(state.depth)) ?? digFloor(state.depth);
    this.visited.set(state.depth, state.floor);
    const landing = change > 0 ? '<' : '>';
    state.hero.y = state.floor.tiles.findIndex((row) => row.includes(landing));
    state.hero.x = state.floor.tiles[state.hero.y]?.indexOf(landing) ?? 1;
    this.say(`You take the stairs to floor ${state.depth}.`);
  }

  private wound(monster: Monster, damage: number) {
    const { hero, floor } = this.state;
    monster.hp -= damage;
    this.say(`The ${monster.species} takes ${damage} damage.`);
    if (monster.hp > 0) return;
    floor.monsters.splice(floor.monsters.indexOf(monster), 1);
    this.say(`The ${monster.species} dies.`);
    hero.xp += BESTIARY[monster.species].xp;
    while (hero.xp >= hero.level * XP_PER_LEVEL) {
      hero.level++;
      hero.maxHp += 3;
      hero.hp += 3;
      this.say(`You reach level ${hero.level}.`);
    }
  }

  private hurt(damage: number, cause: string) {
    const { hero } = this.state;
    hero.hp = Math.max(0, hero.hp - damage);
    this.say(`${cause} for ${damage}.`);
    if (hero.hp > 0) return;
    this.state.status = 'dead';
    this.say('Your wick goes out. You are dead.');
  }

  private endTurn() {
    const { hero, floor } = this.state;
    if (hero.poison > 0) {
      hero.poison--;
      this.hurt(1, 'Poison burns you');
    }
    for (const monster of floor.monsters) {
      if (this.state.status === 'dead') return;
      const gap = distance(monster, hero);
      if (gap === 1) this.strikeHero(monster);
      else if (gap <= SIGHT) this.chase(monster);
    }
  }

  private strikeHero({ species }: Monster) {
    const { hero } = this.state;
    const roll = this.dice.between(BESTIARY[species].low, BESTIARY[species].high);
    if (species === 'spider' && hero.poison === 0) {
      hero.poison = 3;
      this.say('Venom drips from its fangs.');
    }
    this.hurt(Math.max(1, roll - (this.hasEquipped('mail') ? 1 : 0)), `The ${species} hits you`);
  }

  private chase(monster: Monster) {
    const { hero } = this.state;
    const next = Object.values(STEPS)
      .map((step) => ({ x: monster.x + step.x, y: monster.y + step.y }))
      .filter((point) => this.tileAt(point) === '.' && !this.monsterAt(point))
      .find((point) => distance(point, hero) < distance(monster, hero));
    if (next) Object.assign(monster, next);
  }
}

export function createWickbarrow(bugs: ReadonlySet<string> = new Set()): Engine<Barrow> {
  return new Wickbarrow(bugs);
}
