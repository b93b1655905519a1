import type { Observation } from 'gametask';
import { seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';
import { CREATURES, DOME, PARTS, PORCH, ROOMS, type Room, THINGS, type Thing } from './content.ts';

const HANDS = 'hands';
const GONE = 'gone';
const HANDFUL = 3;
const FULL_OIL = 25;

export interface Seen {
  name: string;
  lid?: string;
  contents?: string[];
}

export interface Scene {
  vnum: number;
  title: string;
  dark: boolean;
  exits: string[];
  here: Seen[];
  creatures: string[];
  carrying: Seen[];
  lanternLit: boolean;
  oil: number;
  score: number;
  turns: number;
  orreryTurning: boolean;
}

class Refusal extends Error {}

function listed(names: string[]): string {
  return names.length > 0 ? names.join(', ') : 'nothing';
}

function startStory(seed: number, bugs: ReadonlySet<string>) {
  const dice = seededDice(seed);
  const things = structuredClone(THINGS);
  const creatures = structuredClone(CREATURES);
  const scored = new Set<string>();
  let vnum = PORCH;
  let lanternLit = false;
  let oil = FULL_OIL;
  let score = 0;
  let turns = 0;
  let orreryTurning = false;

  const room = () => ROOMS[vnum] as Room;
  const thing = (name: string) => things[name] as Thing;
  const inside = (place: number | string) => Object.keys(things).filter((name) => thing(name).place === place);
  const withContents = (names: string[]) =>
    names.flatMap((name) => (thing(name).lid === 'open' ? [name, ...inside(name)] : [name]));
  const carried = () => inside(HANDS).flatMap((name) => [name, ...inside(name)]);

  function isDark(): boolean {
    const { place } = thing('lantern');
    const atHand = place === HANDS || place === vnum || bugs.has('lantern-lights-from-afar');
    return room().dark === true && !(lanternLit && atHand);
  }

  const onFloor = () => (isDark() ? [] : inside(vnum));
  const company = () => creatures.filter((creature) => creature.room === vnum).map(({ name }) => name);

  function commands(): string[] {
    if (orreryTurning) return [];
    const held = inside(HANDS);
    const reachable = withContents([...held, ...onFloor()]);
    const lines = Object.keys(room().exits).map((way) => `go ${way}`);
    for (const name of reachable) {
      const { fixed, lid } = thing(name);
      lines.push(`examine ${name}`);
      if (!fixed) lines.push(held.includes(name) ? `drop ${name}` : `take ${name}`);
      if (lid) lines.push(lid === 'open' ? `close ${name}` : `open ${name}`);
      if (lid === 'locked') lines.push(`unlock ${name}`);
      if (lid !== 'open') continue;
      for (const item of held) if (!thing(item).holds) lines.push(`put ${item} in ${name}`);
    }
    for (const creature of company()) {
      for (const item of held) lines.push(`give ${item} to ${creature}`);
    }
    if (held.includes('lantern')) lines.push(lanternLit ? 'douse lantern' : 'light lantern');
    if (vnum === DOME) lines.push('repair orrery');
    return [...lines, 'look', 'whistle'];
  }

  function describeRoom(): string {
    const exits = `Exits: ${listed(Object.keys(room().exits))}.`;
    if (isDark()) return `It is pitch dark. ${exits}`;
    const others = company().map((name) => `The ${name} is here.`);
    return [`${room().title}. ${room().prose} You see: ${listed(onFloor())}.`, ...others, exits].join(' ');
  }

  function receive(name: string): string {
    thing(name).place = HANDS;
    if (!PARTS.includes(name)) return '';
    if (scored.has(name) && !bugs.has('part-scores-again')) return '';
    scored.add(name);
    score += 10;
    return ' Your score goes up by 10.';
  }

  function take(name: string): string {
    const unchecked = bugs.has('containers-skip-limit') && typeof thing(name).place === 'string';
    if (inside(HANDS).length >= HANDFUL && !unchecked) throw new Refusal('Your hands are full.');
    return `You take the ${name}.${receive(name)}`;
  }

  function drop(name: string): string {
    thing(name).place = vnum;
    if (bugs.has('dropped-satchel-empties')) {
      for (const item of inside(name)) thing(item).place = GONE;
    }
    return `You drop the ${name}.`;
  }

  function put(name: string, container: string): string {
    if (inside(container).length >= (thing(container).holds ?? 0)) throw new Refusal(`The ${container} is full.`);
    if (name === 'lantern' && lanternLit) throw new Refusal('Not while it is burning.');
    thing(name).place = container;
    return `You put the ${name} in the ${container}.`;
  }

  function open(name: string): string {
    if (thing(name).lid === 'locked') throw new Refusal(`The ${name} is locked.`);
    thing(name).lid = 'open';
    const contents = bugs.has('stale-contents-text')
      ? Object.keys(THINGS).filter((item) => THINGS[item]?.place === name)
      : inside(name);
    return `You open the ${name}. Inside: ${listed(contents)}.`;
  }

  function unlock(name: string): string {
    if (thing('key').place !== HANDS) throw new Refusal('You are not holding the key.');
    thing(name).lid = 'closed';
    thing('key').place = GONE;
    return `The ${name} unlocks, and the key snaps off in the lock.`;
  }

  function give(name: string, creature: string): string {
    if (name === 'biscuit' && creature === 'magpie') {
      thing(name).place = GONE;
      return `The magpie snatches the biscuit and lets the comet fall into your hand.${receive('comet')}`;
    }
    if (name === 'apple' && creature === 'tortoise') {
      thing(name).place = GONE;
      score += 5;
      return 'The tortoise eats the apple with great ceremony. Your score goes up by 5.';
    }
    if (bugs.has('refused-gift-vanishes')) thing(name).place = GONE;
    return `The ${creature} has no use for the ${name}, so you keep it.`;
  }

  function repair(): string {
    const missing = PARTS.filter((part) => !carried().includes(part));
    if (missing.length > 0) throw new Refusal(`The parts must go on together. You lack: ${listed(missing)}.`);
    for (const part of PARTS) thing(part).place = GONE;
    orreryTurning = true;
    score += 20;
    return `The heavens begin to turn. You have won, with a score of ${score}.`;
  }

  function whistle(): string {
    const comers = creatures.filter(
      (creature) => creature.haunts.includes(vnum) && Object.values(room().exits).includes(creature.room),
    );
    for (const creature of comers) creature.room = vnum;
    return ['You whistle.', ...comers.map(({ name }) => `The ${name} comes to see.`)].join(' ');
  }

  function obey(line: string): string {
    const [verb, noun = '', , second = ''] = line.split(' ');
    switch (verb) {
      case 'go':
        vnum = room().exits[noun] ?? vnum;
        return describeRoom();
      case 'examine':
        return thing(noun).prose;
      case 'take':
        return take(noun);
      case 'drop':
        return drop(noun);
      case 'put':
        return put(noun, second);
      case 'open':
        return open(noun);
      case 'close':
        thing(noun).lid = 'closed';
        return `You close the ${noun}.`;
      case 'unlock':
        return unlock(noun);
      case 'give':
        return give(noun, second);
      case 'light':
        if (oil === 0) throw new Refusal('The lantern is out of oil.');
        lanternLit = true;
        return 'The lantern flares up.';
      case 'douse':
        lanternLit = false;
        return 'You put out the lantern.';
      case 'repair':
        return repair();
      case 'whistle':
        return whistle();
      default:
        return describeRoom();
    }
  }

  function passTime(): string[] {
    const events: string[] = [];
    turns++;
    if (orreryTurning) return events;
    if (lanternLit) {
      oil--;
      lanternLit = oil > 0;
      if (!lanternLit && [HANDS, vnum].includes(thing('lantern').place)) events.push('The lantern gutters and dies.');
    }
    for (const creature of creatures) {
      if (dice.next() >= 0.3) continue;
      const ways = Object.entries(ROOMS[creature.room]?.exits ?? {}).filter(([, to]) => creature.haunts.includes(to));
      const [way, to] = ways[dice.between(0, ways.length - 1)] ?? ['', creature.room];
      if (creature.room === vnum) events.push(`The ${creature.name} wanders ${way}.`);
      if (to === vnum) events.push(`The ${creature.name} wanders in.`);
      creature.room = to;
    }
    return events;
  }

  function seen(name: string): Seen {
    const { lid } = thing(name);
    if (!lid) return { name };
    return lid === 'open' ? { name, lid, contents: inside(name) } : { name, lid };
  }

  function observe(text: string, rejected = false): Observation<Scene> {
    const state = {
      vnum,
      title: room().title,
      dark: isDark(),
      exits: Object.keys(room().exits),
      here: onFloor().map(seen),
      creatures: company(),
      carrying: inside(HANDS).map(seen),
      lanternLit,
      oil,
      score,
      turns,
      orreryTurning,
    };
    return {
      state,
      text,
      rejected,
      over: orreryTurning,
      actions: commands().map((line) => ({ kind: 'command', line })),
    };
  }

  function enter(line: string): Observation<Scene> {
    if (!commands().includes(line)) return observe("You can't do that here.", true);
    try {
      return observe([obey(line), ...passTime()].join(' '));
    } catch (error) {
      if (error instanceof Refusal) return observe(error.message, true);
      throw error;
    }
  }

  return { enter, opening: () => observe(describeRoom()) };
}

export function createGame(bugs: ReadonlySet<string> = new Set()): Engine<Scene> {
  let story = startStory(0, bugs);
  return {
    reset({ seed }) {
      story = startStory(seed, bugs);
      return story.opening();
    },
    act: ({ kind, line }) => story.enter(kind === 'command' && typeof line === 'string' ? line : ''),
  };
}
