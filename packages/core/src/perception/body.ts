import type { Json } from '../contract/game.ts';
import type { Profile } from '../contract/profile.ts';
import type { Body, Vital } from '../contract/state-reader.ts';
import { isRecord, type JsonRecord } from '../lib/paths.ts';
import { callUser } from '../lib/user-code.ts';
import { AXES, BROAD_PLACE } from './english/keys.ts';
import { isNamed, names } from './english/names.ts';

interface BodyCandidate<T> {
  value: T;
  paths: string[];
  rank: number;
}

const MAX_BODY_DEPTH = 3;
const MAX_KEYS = 60;
const NOT_THE_BODY = ['rival', 'inventory', 'trade'] as const;

export function positionOf(thing: JsonRecord): { value: number[]; paths: string[] } | undefined {
  const axes = AXES.find((keys) => keys.every((key) => typeof thing[key] === 'number'));
  if (axes) return { value: axes.map((key) => thing[key] as number), paths: axes };
  for (const [key, value] of Object.entries(thing)) {
    if (typeof value !== 'object' || !isNamed('position', key)) continue;
    const inner = isRecord(value) ? positionOf(value)?.value : value;
    if (isPoint(inner)) return { value: inner, paths: [key] };
  }
  return undefined;
}

export function isPoint(value: unknown): value is number[] {
  return Array.isArray(value) && [2, 3].includes(value.length) && value.every((part) => typeof part === 'number');
}

/** Finds the player in a state by the usual names, looking only near the top, so its cost does not grow with the world. */
export class BodyReader<State> {
  private readonly profile: Profile<State>;
  private readonly hidden: (path: string) => boolean;
  private readonly highest = new Map<string, number>();
  private readonly fatal = new Set<string>();

  constructor(profile: Profile<State>, hidden: (path: string) => boolean) {
    this.profile = profile;
    this.hidden = hidden;
  }

  /** The game ended as this number ran out, so it is a vital whatever its name. */
  diedOf(path: string, lastValue: number): void {
    this.fatal.add(path);
    this.highest.set(path, Math.max(lastValue, this.highest.get(path) ?? 0));
  }

  unlearn(): void {
    this.fatal.clear();
    this.highest.clear();
  }

  read(state: State): Body {
    const places: BodyCandidate<string>[] = [];
    const positions: BodyCandidate<number[]>[] = [];
    const vitals: Vital[] = [];
    const others: Vital[] = [];
    const tools: BodyCandidate<string>[] = [];
    const owner = isRecord(state) ? ownerIn(state) : undefined;
    const visit = (thing: JsonRecord, prefix: string, depth: number, own: boolean): void => {
      const rank = own ? 0 : depth + 1;
      const position = own || depth === 0 ? positionOf(thing) : undefined;
      if (position) positions.push({ value: position.value, paths: position.paths.map((key) => prefix + key), rank });
      for (const key of Object.keys(thing).slice(0, MAX_KEYS)) {
        const value = thing[key] as Json;
        const path = prefix + key;
        if (this.hidden(path)) continue;
        const label = isRecord(value) ? (value.id ?? value.name ?? value.title) : value;
        if ((own || depth < 2) && isNamed('place', key) && ['string', 'number'].includes(typeof label)) {
          const vague = BROAD_PLACE.test(key) ? 2 : 0;
          places.push({ value: String(label), paths: [path], rank: rank + vague });
        }
        if ((own || depth === 0) && (value === null || typeof value === 'string') && names('tool', key))
          tools.push({ value: String(value), paths: [path], rank });
        if (isPoint(value) && isNamed('self', key)) positions.push({ value, paths: [path], rank });
        const vital = this.vital(thing, key, path);
        if (vital) (own || depth === 0 ? vitals : others).push(vital);
        else if (isRecord(value) && depth + 1 < MAX_BODY_DEPTH && !NOT_THE_BODY.some((role) => names(role, key))) {
          visit(
            value,
            `${path}.`,
            depth + 1,
            path === owner || isNamed('self', key) || (own && !isNamed('place', key)),
          );
        }
      }
    };
    if (isRecord(state)) visit(state, '', 0, false);
    // Beside `hero.hp`, `dragon.hp` is someone else's.
    const leaves = new Set(vitals.map(({ path }) => path.split('.').at(-1)));
    vitals.push(...others.filter(({ path }) => !leaves.has(path.split('.').at(-1))));
    const [place] = places.sort((a, b) => a.rank - b.rank);
    const [position] = positions.sort((a, b) => a.rank - b.rank);
    const { place: placeOf, vitals: vitalsOf } = this.profile;
    const given = placeOf && callUser('profile.place', placeOf, state);
    return {
      owner,
      place: placeOf ? (typeof given === 'string' ? given : JSON.stringify(given)) : place?.value,
      position: placeOf ? undefined : position?.value,
      tool: tools[0]?.value,
      vitals: vitalsOf
        ? callUser(
            'profile.vitals',
            (seen) => Object.entries(vitalsOf(seen)).map(([path, [value, max]]) => ({ path, value, max })),
            state,
          )
        : vitals,
      paths: [
        ...(place?.paths ?? []),
        ...(position?.paths ?? []),
        ...(tools[0]?.paths ?? []),
        ...vitals.map(({ path }) => path),
      ],
    };
  }

  private vital(holder: JsonRecord, key: string, path: string): Vital | undefined {
    const hazard = isNamed('hazard', key);
    if (!hazard && !isNamed('vital', key) && !this.fatal.has(path)) return undefined;
    const raw = holder[key];
    const value = levelOf(raw);
    if (value === undefined) return undefined;
    const limitKey = Object.keys(holder).find(
      (other) => names('limit', other) && other.toLowerCase().includes(key.toLowerCase()),
    );
    const stated = isRecord(raw) ? (raw.max ?? raw.capacity) : holder[limitKey ?? 'max'];
    this.highest.set(path, Math.max(value, this.highest.get(path) ?? 0));
    const max = typeof stated === 'number' ? stated : hazard ? 100 : (this.highest.get(path) as number);
    return max > 0 ? { path, value: hazard ? max - value : value, max } : undefined;
  }
}

/** A gauge is a number, or an object such as `{ current, max }`. */
function levelOf(raw: Json | undefined): number | undefined {
  const value = isRecord(raw) ? (raw.current ?? raw.cur ?? raw.value ?? raw.now ?? raw.level) : raw;
  return typeof value === 'number' ? value : undefined;
}

/** By its name, or else as the only object that has a vital, and a place or an inventory. */
function ownerIn(state: JsonRecord): string | undefined {
  const keys = Object.keys(state).slice(0, MAX_KEYS);
  const named = keys.find((key) => isNamed('self', key));
  if (named) return named;
  const bodies = keys.filter((key) => {
    const thing = state[key];
    const inside = isRecord(thing) && !names('rival', key) ? Object.entries(thing).slice(0, MAX_KEYS) : [];
    return (
      inside.some(([part]) => isNamed('place', part) || isNamed('inventory', part)) &&
      inside.some(([part, value]) => isNamed('vital', part) && levelOf(value) !== undefined)
    );
  });
  return bodies.length === 1 ? bodies[0] : undefined;
}

export function bucket(value: number, max: number): 'low' | 'medium' | 'high' {
  return value < max * 0.3 ? 'low' : value < max * 0.7 ? 'medium' : 'high';
}
