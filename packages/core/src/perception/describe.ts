import type { Json } from '../game/contract.ts';
import { callUser } from '../game/errors.ts';
import { isRecord, type JsonRecord, parentOf } from '../game/paths.ts';
import type { Session } from '../game/session.ts';
import type { Step } from '../game/step.ts';
import { bucket, positionOf } from './body.ts';
import type { Fact } from './facts.ts';
import { isNamed, names } from './vocabulary.ts';
import { wordsIn } from './words.ts';

const SECTIONS = ['objective', 'inventory', 'effects', 'nearby', 'other'] as const;
type Section = (typeof SECTIONS)[number];

interface Line {
  section: Section;
  text: string;
  copies: number;
  rank: number;
}

// JSON-like text runs to about three characters a token; four is for prose.
export const CHARACTERS_A_TOKEN = 3;
const LONGEST_VALUE = 240;
const LONGEST_LINE = 600;
const RANKS: Record<Section, number> = { objective: 3, inventory: 3, effects: 2, nearby: 2, other: 0 };

/** The abstract state as text for a prompt: place, vitals, then what bears most on the goal, until the limit. */
export function describeState<State>(session: Session<State>, step: Step<State>, tokenLimit: number): string {
  const { perception, settings } = session;
  let room = tokenLimit * CHARACTERS_A_TOKEN;
  if (!settings.agent.perception) {
    return perception
      .facts(step)
      .map(({ path, value }) => `${path}=${value}`)
      .join(' ')
      .slice(0, room);
  }
  const { place, position, tool, vitals } = perception.body(step);
  const where = [place, position?.map(rounded).join(',')].filter(Boolean).join(' at ');
  const head = [
    where && `place: ${where}`,
    tool && `in hand: ${tool}`,
    vitals.length > 0 && `vitals: ${vitals.map(({ path, value, max }) => `${path} ${bucket(value, max)}`).join(', ')}`,
  ].filter(Boolean);
  room -= head.join('\n').length + SECTIONS.join(':\n').length + '(99999 lines left out)\n'.length;
  const lines = linesOf(session, step);
  const kept = new Set<Line>();
  for (const line of lines.toSorted((a, b) => b.rank - a.rank)) {
    if (line.copies > 1) line.text += ` (x${line.copies})`;
    if (line.text.length + 3 > room) continue;
    room -= line.text.length + 3;
    kept.add(line);
  }
  const body = SECTIONS.flatMap((section) => {
    const own = lines.filter((line) => line.section === section && kept.has(line));
    return own.length > 0 ? [`${section}:`, ...own.map(({ text }) => `  ${text}`)] : [];
  });
  const tail = kept.size < lines.length ? [`(${lines.length - kept.size} lines left out)`] : [];
  return [...head, ...body, ...tail].join('\n').slice(0, tokenLimit * CHARACTERS_A_TOKEN);
}

function linesOf<State>({ perception, game, goal }: Session<State>, step: Step<State>): Line[] {
  const body = perception.body(step);
  const wanted = new Set(wordsIn(`${goal?.text ?? ''} ${goal?.hints.words ?? ''}`));
  const offered = new Set(
    wordsIn(
      (step.actions ?? [])
        .slice(0, 200)
        .map((action) => perception.label(action, step))
        .join(' '),
    ),
  );
  const lines = new Map<string, Line>();
  const add = (section: Section, whole: string, bonus: number): void => {
    const text = whole.slice(0, LONGEST_LINE);
    const known = lines.get(text);
    if (known) known.copies++;
    else {
      const words = new Set(wordsIn(text));
      const hits = (among: Set<string>): number =>
        [...words].filter((word) => among.has(word) && !/^\d/.test(word)).length;
      const rank = RANKS[section] + bonus + 2 * Math.min(3, hits(wanted)) + Math.min(1, hits(offered));
      lines.set(text, { section, text, copies: 1, rank });
    }
  };
  const profiled = new Set<Section>();
  for (const section of SECTIONS) {
    const select = section === 'other' ? undefined : game.profile?.[section];
    if (!select) continue;
    profiled.add(section);
    const value = callUser(`profile.${section}`, () => select(step.state));
    for (const item of [value ?? []].flat()) add(section, typeof item === 'string' ? item : JSON.stringify(item), 4);
  }
  const read = goal?.hints.pathsRead(step) ?? [];
  const facts = perception.facts(step).filter(({ path }) => !body.paths.includes(path));
  for (const { prefix, holder, members } of groupsOf(facts)) {
    const section =
      SECTIONS.find((role) => role !== 'other' && names(role, members[0]?.field.replace(/\.[^.]*$/, '') ?? '')) ??
      'other';
    if (profiled.has(section)) continue;
    const parts = members.map(
      ({ path, value }) => (holder ? `${path.slice(prefix.length).replace(/^\./, '')} ` : '') + shown(value),
    );
    const nearTop = prefix.split(/[.[]/).length <= 1 ? 3 : 0;
    const decisive = members.some(({ path }) => read.includes(path)) ? 20 : 0;
    add(
      section,
      `${prefix || 'game'}: ${parts.join(', ')}`,
      nearTop + decisive + (holder ? closeness(holder, body) : 0),
    );
  }
  return [...lines.values()];
}

/** One group an object or a list of plain values, which makes one line. */
function groupsOf(facts: Fact[]): { prefix: string; holder: JsonRecord | undefined; members: Fact[] }[] {
  const groups = new Map<unknown, { prefix: string; holder: JsonRecord | undefined; members: Fact[] }>();
  for (const fact of facts) {
    const { holder, path, value } = fact;
    if (value === null || value === '') continue;
    const prefix = parentOf(path);
    // A thing's name is in its path already.
    if (holder && prefix.endsWith(`[${value}]`) && Object.keys(holder).length > 2) continue;
    const group = groups.get(holder ?? prefix) ?? { prefix, holder, members: [] };
    groups.set(holder ?? prefix, group);
    group.members.push(fact);
  }
  return [...groups.values()];
}

/** Above zero for a thing that is close by, and below for one that is somewhere else. */
function closeness(thing: JsonRecord, { place, position }: { place?: string; position?: number[] }): number {
  const [, at] = Object.entries(thing).find(([key, value]) => !isRecord(value) && isNamed('place', key)) ?? [];
  if (typeof at === 'string' && place !== undefined && at !== place) return -2;
  const own = position && positionOf(thing)?.value;
  return own ? 2 / (1 + Math.hypot(...own.map((part, axis) => part - (position[axis] ?? 0))) / 10) : 0;
}

const rounded = (value: number): number => Math.round(value * 10) / 10;

function shown(value: Json): string {
  if (typeof value === 'number') return String(rounded(value));
  return String(value).replace(/\s+/g, ' ').slice(0, LONGEST_VALUE);
}
