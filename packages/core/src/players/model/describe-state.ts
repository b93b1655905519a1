import type { Step } from '../../contract/step.ts';
import { isRecord, type JsonRecord } from '../../lib/paths.ts';
import { startOf } from '../../lib/text.ts';
import { clipTokens, estimateTokens } from '../../lib/tokens.ts';
import { callUser } from '../../lib/user-code.ts';
import { bucket, positionOf } from '../../perception/body.ts';
import { isNamed, names } from '../../perception/english/names.ts';
import { wordsIn } from '../../perception/english/words.ts';
import type { Session } from '../../session/session.ts';
import { type Outline, outlineOf, promptValue } from './outline.ts';

const SECTIONS = ['objective', 'inventory', 'effects', 'nearby', 'other'] as const;
type Section = (typeof SECTIONS)[number];

interface StateLine {
  section: Section;
  text: string;
  copies: number;
  rank: number;
}

/** What one line shows: a thing whole, or some of its plain values. */
interface Piece {
  whole: Outline;
  shown: Outline[];
  text: string;
  siblings: number;
}

/** A thing that needs more characters than this is split. */
const LINE = 360;
const LONGEST_LINE = 1200;
const MANY_SIBLINGS = 16;
const RANKS: Record<Section, number> = { objective: 3, inventory: 3, effects: 2, nearby: 2, other: 0 };
const FRAME_TOKENS = estimateTokens(`${SECTIONS.join(':\n')}(99999 lines left out)\n`);

/** The abstract state as text for a prompt: place, vitals, then what bears most on the goal, until the limit. */
export function describeState<State>(session: Session<State>, step: Step<State>, tokenLimit: number): string {
  const { perception, settings } = session;
  if (!settings.agent.perception) return clipTokens(outlineOf(perception, step.state).contents, tokenLimit);
  const { place, position, tool, vitals } = perception.body(step);
  const where = [place, position?.map((part) => promptValue(part)).join(',')].filter(Boolean).join(' at ');
  const head = [
    where && `place: ${where}`,
    tool && `in hand: ${tool}`,
    vitals.length > 0 &&
      `vitals: ${vitals.map(({ path, value, max }) => `${path} ${bucket(value, max)} (${promptValue(value)}/${promptValue(max)})`).join(', ')}`,
  ].filter(Boolean);
  let room = tokenLimit - estimateTokens(head.join('\n')) - FRAME_TOKENS;
  const lines = stateLines(session, step);
  const kept = new Set<StateLine>();
  for (const line of lines.toSorted((a, b) => b.rank - a.rank)) {
    if (line.copies > 1) line.text += ` (x${line.copies})`;
    const tokens = estimateTokens(line.text) + 1;
    if (tokens > room) continue;
    room -= tokens;
    kept.add(line);
  }
  const body = SECTIONS.flatMap((section) => {
    const own = lines.filter((line) => line.section === section && kept.has(line));
    return own.length > 0 ? [`${section}:`, ...own.map(({ text }) => `  ${text}`)] : [];
  });
  const tail = kept.size < lines.length ? [`(${lines.length - kept.size} lines left out)`] : [];
  return clipTokens([...head, ...body, ...tail].join('\n'), tokenLimit);
}

function stateLines<State>({ perception, game, goal }: Session<State>, step: Step<State>): StateLine[] {
  const body = perception.body(step);
  const wanted = new Set(wordsIn(`${goal?.text ?? ''} ${goal?.hints.words ?? ''}`));
  const labels = (step.actions ?? []).slice(0, 200).map((action) => perception.label(action, step));
  const offered = new Set(wordsIn(labels.join(' ')));
  const lines = new Map<string, StateLine>();
  const add = (section: Section, whole: string, bonus: number): void => {
    const text = startOf(whole, LONGEST_LINE);
    const known = lines.get(text);
    if (known) known.copies++;
    else {
      const words = [...new Set(wordsIn(text))].filter((word) => !/^\d/.test(word));
      const hits = (among: Set<string>): number => words.filter((word) => among.has(word)).length;
      const rank = RANKS[section] + bonus + 2 * Math.min(3, hits(wanted)) + Math.min(1, hits(offered));
      lines.set(text, { section, text, copies: 1, rank });
    }
  };
  const profiled = new Set<Section>();
  for (const section of SECTIONS) {
    const select = section === 'other' ? undefined : game.profile?.[section];
    if (!select) continue;
    profiled.add(section);
    const value = callUser(`profile.${section}`, select, step.state);
    for (const item of [value ?? []].flat()) add(section, typeof item === 'string' ? item : JSON.stringify(item), 4);
  }
  const read = new Set(goal?.hints.pathsRead(step));
  const isRead = ({ path, inside }: Outline): boolean => (inside ? inside.some(isRead) : read.has(path));
  for (const { whole, shown, text, siblings } of piecesOf(outlineOf(perception, step.state), 1)) {
    const section = sectionOf(whole);
    if (profiled.has(section)) continue;
    const nearTop = /[.[]/.test(whole.path) ? 0 : 3;
    // A `done` that searches a crowd reads every member, which singles out none.
    const [decisive, crowded] = siblings > MANY_SIBLINGS ? [1, -3] : [20, 0];
    const close = isRecord(whole.value) ? closeness(whole.value, body) : 0;
    add(section, `${whole.path || 'game'}: ${text}`, nearTop + crowded + close + (shown.some(isRead) ? decisive : 0));
  }
  return [...lines.values()];
}

function sectionOf({ field }: Outline): Section {
  return SECTIONS.find((role) => role !== 'other' && names(role, field)) ?? 'other';
}

function* piecesOf(whole: Outline, siblings: number): Generator<Piece> {
  const { inside = [], contents, path } = whole;
  const nested = inside.filter((part) => part.inside);
  const isOneTopic = path !== '' && nested.every((part) => sectionOf(part) === sectionOf(whole));
  if (inside.length === 0 || (contents.length <= LINE && (isOneTopic || Array.isArray(whole.value)))) {
    yield { whole, shown: inside, text: contents, siblings };
    return;
  }
  const plain = inside.filter((part) => !part.inside);
  for (let start = 0, end = 0; start < plain.length; start = end) {
    for (let length = 0; end < plain.length; end++) {
      length += (plain[end] as Outline).text.length + 2;
      if (length > LINE * 2 && end > start) break;
    }
    const shown = plain.slice(start, end);
    yield { whole, shown, text: shown.map(({ text }) => text).join(', '), siblings };
  }
  const counts = new Map<string, number>();
  for (const { field } of nested) counts.set(field, (counts.get(field) ?? 0) + 1);
  for (const part of nested) yield* piecesOf(part, Math.max(siblings, counts.get(part.field) as number));
}

/** Above zero for a thing that is close by, and below for one that is somewhere else. */
function closeness(thing: JsonRecord, { place, position }: { place?: string; position?: number[] }): number {
  const [, at] = Object.entries(thing).find(([key, value]) => !isRecord(value) && isNamed('place', key)) ?? [];
  if (typeof at === 'string' && place !== undefined && at !== place) return -2;
  const own = position && positionOf(thing)?.value;
  return own ? 2 / (1 + Math.hypot(...own.map((part, axis) => part - (position[axis] ?? 0))) / 10) : 0;
}
