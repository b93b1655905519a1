import type { Action, Observation } from 'gametask';
import { seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';
import {
  CHATTER,
  GATE,
  HANDLES,
  type Item,
  NPCS,
  PATCHES,
  type Point,
  QUESTS,
  type Quest,
  SPAWNS,
  SPECIES,
  type Species,
  WARES,
} from './content.ts';

const STRIDE = 12;
const TALK_RANGE = 4;
const FIGHT_RANGE = 3;
const SIGHT = 40;
const LEASH = 18;
const STEPS = [
  { dx: 0, dy: -10 },
  { dx: 10, dy: 0 },
  { dx: 0, dy: 10 },
  { dx: -10, dy: 0 },
];

interface Hero {
  pos: Point;
  hp: number;
  maxHp: number;
  level: number;
  xp: number;
  power: number;
  coins: number;
  bag: Item[];
}

interface Mob {
  id: number;
  species: Species;
  home: Point;
  pos: Point;
  hp: number;
  angry: boolean;
  backAt: number;
}

interface JournalLine {
  id: string;
  status: 'active' | 'complete';
  progress: number;
}

export interface World {
  tick: number;
  me: Hero;
  journal: JournalLine[];
  talkingTo: string | null;
  nearby: {
    npcs: { id: string; name: string; pos: Point }[];
    mobs: { id: number; species: Species; pos: Point; hp: number; angry: boolean }[];
    glowcaps: { id: number; pos: Point }[];
    players: { handle: string; pos: Point }[];
  };
  chat: { tick: number; from: string; line: string }[];
}

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
const onMap = (value: number) => Math.round(Math.min(100, Math.max(0, value)) * 100) / 100;
const shifted = (from: Point, dx: number, dy: number): Point => ({ x: onMap(from.x + dx), y: onMap(from.y + dy) });

function towards(from: Point, to: Point, stride: number): Point {
  const gap = distance(from, to);
  if (gap <= 1.5) return from;
  const share = Math.min(stride, gap - 1.5) / gap;
  return shifted(from, (to.x - from.x) * share, (to.y - from.y) * share);
}

class Shard {
  private readonly bugs;
  private readonly dice;
  private tick = 0;
  private me: Hero = { pos: GATE, hp: 30, maxHp: 30, level: 1, xp: 0, power: 4, coins: 8, bag: [] };
  private journal: JournalLine[] = [];
  private talkingTo: string | null = null;
  private mobs: Mob[] = SPAWNS.map((spawn) => ({
    ...spawn,
    pos: spawn.home,
    hp: SPECIES[spawn.species].hp,
    angry: false,
    backAt: 0,
  }));
  private patches = PATCHES.map((patch) => ({ ...patch, backAt: 0 }));
  private crowd;
  private chat: World['chat'] = [];
  private told = ['Welcome to Mossgate. Warden Ilse is looking for help.'];

  constructor(seed: number, bugs: ReadonlySet<string>) {
    this.bugs = bugs;
    this.dice = seededDice(seed);
    this.crowd = HANDLES.map((handle) => ({ handle, pos: this.scatter({ x: 50, y: 50 }, 25) }));
  }

  observe(rejected = false): Observation<World> {
    const state = {
      tick: this.tick,
      me: { ...this.me, bag: [...this.me.bag] },
      journal: this.journal.map((line) => ({ ...line })),
      talkingTo: this.talkingTo,
      nearby: this.nearby(),
      chat: this.chat,
    };
    return { state, actions: this.offers(), text: this.told.join(' '), rejected };
  }

  act(action: Action): Observation<World> {
    this.told = [];
    const offered = this.offers().some((offer) => Object.entries(offer).every(([key, value]) => action[key] === value));
    const refusal = offered ? this.perform(action) : 'You cannot do that now.';
    if (refusal) {
      this.told = [refusal];
      return this.observe(true);
    }
    this.advance();
    return this.observe();
  }

  private scatter(around: Point, reach: number): Point {
    return shifted(around, (this.dice.next() * 2 - 1) * reach, (this.dice.next() * 2 - 1) * reach);
  }

  private nearby(): World['nearby'] {
    const inSight = ({ pos }: { pos: Point }) => distance(pos, this.me.pos) <= SIGHT;
    return {
      npcs: NPCS.map(({ id, name, pos }) => ({ id, name, pos })),
      mobs: this.mobs
        .filter((mob) => mob.hp > 0 && inSight(mob))
        .map(({ id, species, pos, hp, angry }) => ({ id, species, pos, hp, angry })),
      glowcaps: this.patches
        .filter((patch) => patch.backAt <= this.tick && inSight(patch))
        .map(({ id, pos }) => ({ id, pos })),
      players: this.crowd.filter(inSight).map((player) => ({ ...player })),
    };
  }

  private lineOf(questId: string) {
    return this.journal.find((line) => line.id === questId);
  }

  private offers(): Action[] {
    const { npcs, mobs, glowcaps } = this.nearby();
    const offers: Action[] = STEPS.map((step) => ({ kind: 'move', ...step }));
    for (const { id } of [...npcs, ...mobs, ...glowcaps]) offers.push({ kind: 'approach', target: id });
    for (const { id } of npcs) offers.push({ kind: 'talk', target: id });
    for (const { id } of mobs) offers.push({ kind: 'attack', target: id });
    for (const { id } of glowcaps) offers.push({ kind: 'gather', target: id });
    for (const quest of QUESTS) {
      const line = this.lineOf(quest.id);
      const unlocked = !quest.after || this.lineOf(quest.after)?.status === 'complete';
      if (!line && unlocked && this.talkingTo === quest.giver) offers.push({ kind: 'accept', quest: quest.id });
      if (line?.status !== 'active') continue;
      if (this.talkingTo === quest.receiver) offers.push({ kind: 'turnIn', quest: quest.id });
      offers.push({ kind: 'abandon', quest: quest.id });
    }
    for (const { item, buy } of this.talkingTo === 'bram' ? WARES : []) {
      if (buy) offers.push({ kind: 'buy', item });
      if (this.me.bag.includes(item)) offers.push({ kind: 'sell', item });
    }
    if (this.me.bag.includes('potion')) offers.push({ kind: 'drink' });
    return [...offers, { kind: 'wait' }];
  }

  /** Returns the reason for a refusal, if there is one. */
  private perform(action: Action): string | undefined {
    const npc = NPCS.find(({ id }) => id === action.target);
    const mob = this.mobs.find(({ id }) => id === action.target);
    const patch = this.patches.find(({ id }) => id === action.target);
    const quest = QUESTS.find(({ id }) => id === action.quest);
    const ware = WARES.find(({ item }) => item === action.item);
    const target = npc ?? mob ?? patch;
    const gap = target ? distance(this.me.pos, target.pos) : 0;

    if (action.kind === 'move') {
      this.walk(shifted(this.me.pos, Number(action.dx), Number(action.dy)));
    } else if (action.kind === 'approach' && target) {
      this.walk(towards(this.me.pos, target.pos, STRIDE));
    } else if (action.kind === 'talk' && npc) {
      if (gap > TALK_RANGE) return `${npc.name} is too far away to hear you.`;
      this.talkingTo = npc.id;
      this.told.push(`${npc.name}: "${npc.greeting}"`);
    } else if (action.kind === 'attack' && mob) {
      if (gap > FIGHT_RANGE) return `The ${mob.species} is out of range.`;
      this.strike(mob);
    } else if (action.kind === 'gather' && patch) {
      if (gap > FIGHT_RANGE) return 'The glowcap is out of reach.';
      patch.backAt = this.tick + 15;
      this.me.bag.push('glowcap');
      this.told.push('You pick a glowcap.');
    } else if (action.kind === 'accept' && quest) {
      this.journal.push({ id: quest.id, status: 'active', progress: 0 });
      if (quest.bring === 'letter') this.me.bag.push('letter');
      this.told.push(`Quest accepted: ${quest.title}.`);
    } else if (action.kind === 'abandon' && quest) {
      this.journal = this.journal.filter(({ id }) => id !== quest.id);
      if (quest.bring === 'letter') this.discard('letter');
      this.told.push(`Quest abandoned: ${quest.title}.`);
    } else if (action.kind === 'turnIn' && quest) {
      return this.turnIn(quest);
    } else if (action.kind === 'buy' && ware?.buy) {
      if (ware.item === 'sword' && this.me.bag.includes('sword')) return 'You already have a sword.';
      if (this.me.coins < ware.buy) return `A ${ware.item} costs ${ware.buy} coins.`;
      this.me.coins -= ware.buy;
      this.me.bag.push(ware.item);
      if (ware.item === 'sword') this.me.power += 4;
      this.told.push(`You buy a ${ware.item} for ${ware.buy} coins.`);
    } else if (action.kind === 'sell' && ware) {
      this.discard(ware.item);
      this.me.coins += ware.sell;
      if (ware.item === 'sword' && !this.bugs.has('sold-sword-keeps-power')) this.me.power -= 4;
      this.told.push(`You sell a ${ware.item} for ${ware.sell} coins.`);
    } else if (action.kind === 'drink') {
      if (this.me.hp >= this.me.maxHp) return 'You are already at full health.';
      const healed = this.bugs.has('potion-overheals') ? 18 : Math.min(18, this.me.maxHp - this.me.hp);
      this.discard('potion');
      this.me.hp += healed;
      this.told.push(`The potion restores ${healed} health.`);
    } else {
      this.told.push('You watch the crowd go by.');
    }
    return undefined;
  }

  private walk(to: Point) {
    this.me.pos = to;
    this.talkingTo = null;
    this.told.push(`You are at ${to.x}, ${to.y}.`);
  }

  private discard(item: Item) {
    this.me.bag.splice(this.me.bag.indexOf(item), 1);
  }

  private strike(mob: Mob) {
    const damage = this.me.power + this.dice.between(0, 2);
    mob.hp = Math.max(0, mob.hp - damage);
    mob.angry = mob.hp > 0;
    this.talkingTo = null;
    this.told.push(`You hit the ${mob.species} for ${damage}.`);
    if (mob.hp > 0) return;
    mob.backAt = this.tick + 20;
    this.told.push(`The ${mob.species} dies.`);
    this.reward(SPECIES[mob.species]);
    for (const quest of QUESTS) {
      const line = this.lineOf(quest.id);
      const counts = this.bugs.has('any-kill-counts') ? quest.hunt !== undefined : quest.hunt === mob.species;
      if (!counts || line?.status !== 'active' || line.progress >= quest.need) continue;
      line.progress++;
      this.told.push(`${quest.title}: ${line.progress}/${quest.need}.`);
    }
  }

  private turnIn(quest: Quest): string | undefined {
    const line = this.lineOf(quest.id);
    if (!line || line.progress < quest.need) return `${quest.title} is not finished yet.`;
    line.status = 'complete';
    if (quest.bring) {
      const first = this.bugs.has('turn-in-leaves-one') ? 1 : 0;
      for (let count = first; count < quest.need; count++) this.discard(quest.bring);
    }
    this.told.push(`Quest complete: ${quest.title}.`);
    this.reward(quest);
    return undefined;
  }

  private reward({ coins, xp }: { coins: number; xp: number }) {
    const { me } = this;
    me.coins += coins;
    me.xp += xp;
    this.told.push(`You gain ${coins} coins and ${xp} XP.`);
    while (me.xp >= me.level * 40) {
      const announced = this.bugs.has('old-level-announced') ? me.level : me.level + 1;
      me.xp -= me.level * 40;
      me.level++;
      me.power++;
      me.maxHp += 6;
      me.hp = me.maxHp;
      this.told.push(`You are now level ${announced}!`);
    }
  }

  private calm(mob: Mob, heal = true) {
    mob.angry = false;
    mob.pos = mob.home;
    if (heal) mob.hp = SPECIES[mob.species].hp;
  }

  private runMob(mob: Mob) {
    if (mob.hp === 0) {
      if (mob.backAt <= this.tick) this.calm(mob);
    } else if (!mob.angry) {
      mob.pos = this.scatter(mob.home, 0.5);
    } else if (distance(this.me.pos, mob.home) > LEASH) {
      this.calm(mob, !this.bugs.has('leash-keeps-wounds'));
      this.told.push(`The ${mob.species} gives up and goes home.`);
    } else if (distance(this.me.pos, mob.pos) > FIGHT_RANGE) {
      mob.pos = towards(mob.pos, this.me.pos, 8);
    } else {
      const damage = this.dice.between(SPECIES[mob.species].low, SPECIES[mob.species].high);
      this.me.hp -= damage;
      this.told.push(`The ${mob.species} hits you for ${damage}.`);
    }
  }

  private advance() {
    const { me } = this;
    this.tick++;
    for (const mob of this.mobs) this.runMob(mob);
    if (me.hp <= 0) {
      const fee = Math.floor(me.coins / 4);
      me.coins -= fee;
      me.hp = me.maxHp;
      me.pos = GATE;
      this.talkingTo = null;
      for (const mob of this.mobs) if (mob.angry) this.calm(mob);
      this.told.push(`You fall, and wake at the gate ${fee} coins poorer.`);
    }
    if (me.hp < me.maxHp && !this.mobs.some((mob) => mob.angry)) me.hp++;
    for (const { id, bring, need } of QUESTS) {
      const line = this.lineOf(id);
      if (bring && line?.status === 'active')
        line.progress = Math.min(need, me.bag.filter((item) => item === bring).length);
    }
    for (const player of this.crowd) player.pos = this.scatter(player.pos, 4);
    const from = HANDLES[this.dice.between(0, HANDLES.length - 1)] ?? '';
    const line = CHATTER[this.dice.between(0, CHATTER.length - 1)] ?? '';
    this.chat = [{ tick: this.tick, from, line }, ...this.chat.slice(0, 5)];
    this.told.push(`[General] ${from}: ${line}`);
  }
}

export function createGame(bugs: ReadonlySet<string> = new Set()): Engine<World> {
  let shard = new Shard(0, bugs);
  return {
    reset({ seed }) {
      shard = new Shard(seed, bugs);
      return shard.observe();
    },
    act: (action) => shard.act(action),
  };
}
