import type { Action, Observation } from 'gametask';
import { seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';
import type { MissionId, Model, Point } from './content.ts';
import * as data from './content.ts';

type Hostile = { id: string; model: Model; pos: Point; home: Point; hull: number; tagged: boolean; respawnIn: number };
type Peer = { handle: string; pos: Point };
type Mission = { status: 'locked' | 'open' | 'active' | 'complete'; progress: number };
type Ware = keyof typeof data.PRICES;

export type Zone = {
  tick: number;
  me: {
    pos: Point;
    vitals: { health: number; maxHealth: number; shield: number; heat: number };
    level: number;
    xp: number;
    credits: number;
    pack: Record<Ware | 'crystal', number>;
  };
  missions: Record<MissionId, Mission>;
  fixtures: { id: string; pos: Point }[];
  veins: { id: string; pos: Point; crystals: number }[];
  hostiles: Hostile[];
  players: Peer[];
  chat: string[];
};

const MISSION_IDS = Object.keys(data.MISSIONS) as MissionId[];
const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
const onMap = (value: number) => Math.round(Math.min(data.ZONE_SIZE, Math.max(0, value)) * 100) / 100;
const isSafe = (pos: Point) => distance(pos, data.OUTPOST) <= data.SAFE_RADIUS;

function toward(from: Point, to: Point, speed: number, stopAt = 0): Point {
  const gap = distance(from, to);
  if (gap <= stopAt) return { ...from };
  const share = Math.min(speed, gap - stopAt) / gap;
  return { x: onMap(from.x + (to.x - from.x) * share), y: onMap(from.y + (to.y - from.y) * share) };
}

function sameAction(offer: Action, action: Action): boolean {
  const keys = Object.keys(offer);
  return keys.length === Object.keys(action).length && keys.every((key) => offer[key] === action[key]);
}

function newZone(): Zone {
  return {
    tick: 0,
    me: {
      pos: { ...data.OUTPOST },
      vitals: { health: 60, maxHealth: 60, shield: data.MAX_SHIELD, heat: 0 },
      level: 1,
      xp: 0,
      credits: 30,
      pack: { stim: 1, grenade: 1, coil: 0, crystal: 0 },
    },
    missions: {
      signal: { status: 'open', progress: 0 },
      samples: { status: 'open', progress: 0 },
      cull: { status: 'open', progress: 0 },
      overseer: { status: 'locked', progress: 0 },
    },
    fixtures: Object.entries(data.FIXTURES).map(([id, { x, y }]) => ({ id, pos: { x, y } })),
    veins: data.VEINS.map(({ id, x, y }) => ({ id, pos: { x, y }, crystals: 3 })),
    hostiles: data.SPAWNS.map(({ id, model, home }) => ({
      id,
      model,
      pos: { ...home },
      home: { ...home },
      hull: data.MODELS[model].hull,
      tagged: false,
      respawnIn: 0,
    })),
    players: data.HANDLES.map((handle, index) => ({ handle, pos: { x: 18 + index * 9, y: 16 + index * 6 } })),
    chat: [],
  };
}

export function createGame(bugs: ReadonlySet<string> = new Set()): Engine<Zone> {
  let dice = seededDice(0);
  let zone = newZone();
  let waypoints = new Map<string, Point>();
  let feed: string[] = [];

  const living = () => zone.hostiles.filter((hostile) => hostile.hull > 0);
  const outOfReach = (id: keyof typeof data.FIXTURES) =>
    distance(zone.me.pos, data.FIXTURES[id]) > data.USE_RANGE ? `Too far from ${data.FIXTURES[id].name}.` : undefined;

  function offers(): Action[] {
    const { pos, pack } = zone.me;
    const actions: Action[] = [{ kind: 'hold' }];
    for (const { id } of [...zone.fixtures, ...zone.veins, ...living()]) actions.push({ kind: 'approach', target: id });
    for (const heading of [0, 90, 180, 270]) actions.push({ kind: 'strafe', heading });
    for (const hostile of living().filter((each) => distance(pos, each.pos) <= 25)) {
      actions.push({ kind: 'fire', target: hostile.id });
      if (pack.grenade > 0) actions.push({ kind: 'lob', target: hostile.id });
    }
    for (const thing of [{ id: 'relay', pos: data.FIXTURES.relay }, ...zone.veins]) {
      if (distance(pos, thing.pos) <= 15) actions.push({ kind: 'use', target: thing.id });
    }
    for (const mission of MISSION_IDS) {
      const { status } = zone.missions[mission];
      if (status === 'open' && isSafe(pos)) actions.push({ kind: 'accept', mission });
      if (status === 'active' && isSafe(pos)) actions.push({ kind: 'report', mission });
      if (status === 'active') actions.push({ kind: 'abandon', mission });
    }
    if (isSafe(pos)) {
      for (const item of Object.keys(data.PRICES)) actions.push({ kind: 'buy', item });
      if (pack.crystal > 0) actions.push({ kind: 'sell', item: 'crystal' });
    }
    if (pack.stim > 0) actions.push({ kind: 'inject' });
    return actions;
  }

  function gainXp(amount: number) {
    const { me } = zone;
    me.xp += amount;
    while (me.xp >= me.level * 100) {
      me.xp -= me.level * 100;
      me.level++;
      me.vitals.maxHealth += 15;
      me.vitals.health = me.vitals.maxHealth;
      feed.push(`You reach level ${me.level}.`);
    }
  }

  function advance(id: MissionId) {
    const mission = zone.missions[id];
    const { title, needed } = data.MISSIONS[id];
    if (mission.status !== 'active' || mission.progress >= needed) return;
    mission.progress++;
    feed.push(`${title}: ${mission.progress}/${needed}.`);
  }

  function destroy(hostile: Hostile, earned: boolean, counted = true) {
    const model = data.MODELS[hostile.model];
    hostile.respawnIn = model.respawn;
    hostile.tagged = false;
    if (!earned) return;
    feed.push(`${hostile.id} is destroyed: +${model.xp} XP, +${model.credits} credits.`);
    zone.me.credits += model.credits;
    gainXp(model.xp);
    if (counted) advance(hostile.model === 'drone' ? 'cull' : 'overseer');
  }

  function strike(targets: Hostile[], damage: number) {
    let kills = 0;
    for (const hostile of targets) {
      hostile.hull = Math.max(0, hostile.hull - damage);
      hostile.tagged = true;
      feed.push(`You hit ${hostile.id} for ${damage}.`);
      if (hostile.hull > 0) continue;
      destroy(hostile, true, kills === 0 || !bugs.has('blast-counts-one-kill'));
      kills++;
    }
  }

  function attack(kind: string, target: Hostile): string | undefined {
    const { me } = zone;
    if (isSafe(me.pos)) return 'Weapons are locked inside the outpost.';
    const range = kind === 'fire' ? data.RIFLE_RANGE : data.GRENADE_RANGE;
    if (distance(me.pos, target.pos) > range) return 'Target out of range.';
    if (kind === 'lob') {
      me.pack.grenade--;
      const caught = living().filter((each) => distance(each.pos, target.pos) <= data.BLAST_RADIUS);
      strike(caught, 26);
      return;
    }
    if (me.vitals.heat > 80) return 'Your rifle is too hot.';
    me.vitals.heat += 20;
    strike([target], dice.between(12, 16) + (me.level - 1) * 2 + me.pack.coil * 6);
  }

  function use(target: string): string | undefined {
    const vein = zone.veins.find(({ id }) => id === target);
    if (!vein) {
      if (outOfReach('relay')) return outOfReach('relay');
      feed.push('The relay mast hums and sends its pulse.');
      advance('signal');
      return;
    }
    if (distance(zone.me.pos, vein.pos) > data.USE_RANGE) return 'Too far from the vein.';
    if (vein.crystals === 0) return 'The vein is spent for now.';
    vein.crystals--;
    zone.me.pack.crystal++;
    feed.push('You cut a crystal loose.');
  }

  function accept(id: MissionId): string | undefined {
    const active = MISSION_IDS.filter((each) => zone.missions[each].status === 'active');
    if (active.length >= 2) return 'Your mission log is full.';
    zone.missions[id].status = 'active';
    feed.push(`Mission accepted: ${data.MISSIONS[id].title}.`);
  }

  function report(id: MissionId): string | undefined {
    const { title, needed, credits, xp } = data.MISSIONS[id];
    if (zone.missions[id].progress < needed) return `${title} is not finished.`;
    if (id === 'samples' && !bugs.has('samples-not-handed-over')) zone.me.pack.crystal -= needed;
    zone.missions[id].status = 'complete';
    zone.me.credits += credits;
    feed.push(`${title} complete: +${xp} XP, +${credits} credits.`);
    gainXp(xp);
    for (const next of MISSION_IDS) {
      if (data.MISSIONS[next].after === id) zone.missions[next].status = 'open';
    }
  }

  function buy(item: Ware): string | undefined {
    const { me } = zone;
    if (me.pack[item] >= (item === 'coil' ? 1 : 3)) return `You cannot carry another ${item}.`;
    if (me.credits < data.PRICES[item]) return 'Not enough credits.';
    me.credits -= data.PRICES[item];
    me.pack[item]++;
    feed.push(`Bought a ${item} for ${data.PRICES[item]} credits.`);
  }

  /** Returns the reason when the server refuses the command. */
  function perform(action: Action): string | undefined {
    const { me } = zone;
    const mission = action.mission as MissionId;
    switch (action.kind) {
      case 'approach': {
        const target = [...zone.fixtures, ...zone.veins, ...living()].find(({ id }) => id === action.target);
        if (!target) return 'No such target.';
        me.pos = toward(me.pos, target.pos, data.RUN_SPEED, 1.5);
        feed.push(`You run toward ${target.id}, now ${distance(me.pos, target.pos).toFixed(1)} m away.`);
        return;
      }
      case 'strafe': {
        const angle = (Number(action.heading) * Math.PI) / 180;
        me.pos = {
          x: onMap(me.pos.x + Math.sin(angle) * data.STRAFE_SPEED),
          y: onMap(me.pos.y + Math.cos(angle) * data.STRAFE_SPEED),
        };
        feed.push('You sidestep.');
        return;
      }
      case 'fire':
      case 'lob': {
        const target = living().find(({ id }) => id === action.target);
        return target ? attack(action.kind, target) : 'No such target.';
      }
      case 'use':
        return use(String(action.target));
      case 'accept':
        return outOfReach('warden') ?? accept(mission);
      case 'report':
        return outOfReach('warden') ?? report(mission);
      case 'abandon':
        zone.missions[mission].status = 'open';
        if (!bugs.has('abandon-keeps-progress')) zone.missions[mission].progress = 0;
        feed.push(`Mission abandoned: ${data.MISSIONS[mission].title}.`);
        return;
      case 'buy':
        return outOfReach('trader') ?? buy(action.item as Ware);
      case 'sell':
        if (outOfReach('trader') && !bugs.has('sell-skips-range-check')) return outOfReach('trader');
        me.pack.crystal--;
        me.credits += data.CRYSTAL_PRICE;
        feed.push(`Sold a crystal for ${data.CRYSTAL_PRICE} credits.`);
        return;
      case 'inject':
        if (me.vitals.health === me.vitals.maxHealth) return 'You are unhurt.';
        me.pack.stim--;
        me.vitals.health = Math.min(me.vitals.maxHealth, me.vitals.health + 35);
        feed.push('The stim takes hold.');
        return;
      default:
        feed.push('You hold position.');
    }
  }

  function movePeer(peer: Peer) {
    let waypoint = waypoints.get(peer.handle);
    if (!waypoint || distance(peer.pos, waypoint) < 1) {
      const x = peer.pos.x > 35 ? dice.between(8, 30) : dice.between(40, 65);
      waypoint = { x, y: dice.between(10, 60) };
      waypoints.set(peer.handle, waypoint);
    }
    peer.pos = toward(peer.pos, waypoint, 3 + dice.next() * 3);
    if (dice.next() < 0.08) {
      const line = `${peer.handle}: ${data.CHATTER[dice.between(0, data.CHATTER.length - 1)]}`;
      zone.chat = [line, ...zone.chat].slice(0, 5);
    }
    const prey = living().find((each) => each.model === 'drone' && distance(each.pos, peer.pos) <= 10);
    if (!prey || isSafe(peer.pos) || dice.next() < 0.5) return;
    prey.hull = Math.max(0, prey.hull - 6);
    if (prey.hull > 0) return;
    if (prey.tagged) feed.push(`${peer.handle} finishes off ${prey.id}.`);
    destroy(prey, prey.tagged && !bugs.has('assist-earns-nothing'));
  }

  /** Returns whether the hostile hit the player. */
  function moveHostile(hostile: Hostile): boolean {
    const model = data.MODELS[hostile.model];
    const { pos, vitals } = zone.me;
    if (hostile.hull === 0) {
      hostile.respawnIn--;
      if (hostile.respawnIn === 0) Object.assign(hostile, { hull: model.hull, pos: { ...hostile.home } });
      return false;
    }
    const gap = distance(hostile.pos, pos);
    if (isSafe(pos) || gap > model.sight || distance(hostile.home, pos) > 25) {
      hostile.pos = toward(hostile.pos, hostile.home, model.speed);
      return false;
    }
    if (gap > model.reach) {
      hostile.pos = toward(hostile.pos, pos, model.speed, 2);
      return false;
    }
    const absorbed = Math.min(vitals.shield, model.damage);
    const spill = absorbed < model.damage && bugs.has('broken-shield-absorbs-nothing');
    vitals.shield -= absorbed;
    vitals.health = Math.max(0, vitals.health - (spill ? model.damage : model.damage - absorbed));
    feed.push(`${hostile.id} hits you for ${model.damage}.`);
    return true;
  }

  function serverTick(fired: boolean) {
    const { me, missions } = zone;
    zone.tick++;
    zone.players.forEach(movePeer);
    const wasHit = zone.hostiles.map(moveHostile).includes(true);
    if (!fired) me.vitals.heat = Math.max(0, me.vitals.heat - 40);
    if (!wasHit) me.vitals.shield = Math.min(data.MAX_SHIELD, me.vitals.shield + 4);
    if (isSafe(me.pos)) me.vitals.health = Math.min(me.vitals.maxHealth, me.vitals.health + 10);
    if (zone.tick % 10 === 0) {
      for (const vein of zone.veins) vein.crystals = Math.min(3, vein.crystals + 1);
    }
    if (missions.samples.status === 'active') {
      missions.samples.progress = Math.min(data.MISSIONS.samples.needed, me.pack.crystal);
    }
    if (me.vitals.health > 0) return;
    const fee = Math.floor(me.credits / 5);
    me.credits -= fee;
    me.pos = { ...data.OUTPOST };
    me.vitals = { ...me.vitals, health: me.vitals.maxHealth, shield: data.MAX_SHIELD, heat: 0 };
    feed.push(`You fall, and are reprinted at the outpost for ${fee} credits.`);
  }

  function observe(text: string, rejected = false): Observation<Zone> {
    return { state: structuredClone(zone), actions: offers(), text, rejected };
  }

  return {
    reset({ seed }) {
      dice = seededDice(seed);
      zone = newZone();
      waypoints = new Map();
      return observe('Connected to Cinder Basin. Warden Ixa has work for you.');
    },
    act(action) {
      if (!offers().some((offer) => sameAction(offer, action))) return observe('Unknown command.', true);
      feed = [];
      const refusal = perform(action);
      if (refusal) return observe(refusal, true);
      serverTick(action.kind === 'fire');
      return observe(feed.join(' '));
    },
  };
}
