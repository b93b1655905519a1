import { ZONE_SIZE } from '../content/zones.ts';
import { noise, pick, STREAM } from './random.ts';
import type { Scene } from './world.ts';

export interface OtherPlayer {
  id: string;
  name: string;
  class: string;
  guild: string;
  level: number;
  zone: string;
  position: { x: number; y: number; z: number };
  facing: number;
  activity: string;
}

export interface ChatLine {
  id: number;
  channel: string;
  from: string;
  message: string;
}

const NAMES = (
  'Thornwick xXShadeXx Mirabel Grumbold Kestrel noobslayer Ysra Pipkin Dunmore ' +
  'Valka Oakheart Zed Lumi Barnaby Ashfall Nyx Torvald Quill Hob Sable Fennick Wisp Corvin Juniper'
).split(' ');
const CLASSES = ['warrior', 'ranger', 'mage', 'cleric'];
const GUILDS = ['Dawn Patrol', 'Salt and Iron', 'The Late Shift', 'Moss Collectors'];
const ACTIVITIES = ['walking', 'idle', 'dancing', 'trading', 'away'];
const CHANNELS = ['general', 'trade', 'group'];
const CHATTER = [
  'anyone up for the crypt?',
  'WTS pelts, whisper me',
  'lag again or just me',
  'brb, cat on keyboard',
  'gg',
  'where do i find the smith',
  'guild recruiting, all welcome',
  'those spiders are the worst',
  'WTB silk, paying well',
  'good morning Emberford',
];
const CHAT_LINES = 12;
const TURNS_IN_A_ZONE = 9;

export const round = (value: number): number => Math.round(value * 100) / 100;

/** The other players are scenery: a function of the seed and the tick, with no effect on the rules. */
export function otherPlayers({ world: { seed, tick }, content }: Scene): OtherPlayer[] {
  return NAMES.map((name, index) => {
    const at = (step: number): number => noise(seed, STREAM.crowd + index, step);
    const angle = at(-1) * 7 + tick * 0.25;
    return {
      id: `p${7000 + Math.floor(at(-2) * 100) * NAMES.length + index}`,
      name,
      class: pick(CLASSES, at(-3)),
      guild: pick(GUILDS, at(-4)),
      level: 1 + Math.floor(at(-5) * 10),
      zone: pick(content.zones, at(2 * Math.floor((tick + index) / TURNS_IN_A_ZONE))).id,
      position: {
        x: round(ZONE_SIZE.x / 2 + 2 + 9 * Math.cos(angle)),
        y: round(ZONE_SIZE.y / 2 + 1 + 4 * Math.sin(angle * 1.3)),
        z: 0,
      },
      facing: Math.round(angle * 57) % 360,
      activity: pick(ACTIVITIES, at(2 * Math.floor(tick / 3) + 1)),
    };
  });
}

export function chat({ world: { seed, tick } }: Scene): ChatLine[] {
  return Array.from({ length: CHAT_LINES }, (_, line) => {
    const id = 5000 + Math.floor(tick / 2) + line;
    const at = (part: number): number => noise(seed, STREAM.chat, id * 3 + part);
    return { id, channel: pick(CHANNELS, at(0)), from: pick(NAMES, at(1)), message: pick(CHATTER, at(2)) };
  });
}
