import { groupBy } from '../lib/groups.ts';
import { canonical } from '../lib/hash.ts';
import { type Distribution, distributionOf, type Interval, wilsonInterval } from '../lib/statistics.ts';
import type { Json } from './game.ts';
import type { Stop } from './run.ts';

/** For a sweep's `workers`, and for its `parts`. */
export const MAX_PROCESSES = 256;

/** One seed of one setup. */
export interface SweepPlay {
  /** Its place in the whole sweep. */
  index: number;
  seed: number;
  setup?: Json;
  won: boolean;
  /** Why a lost play ended. */
  stop?: Stop['reason'];
  /** Read where it was won, or at the furthest point reached. `steps` is the length of a won play. */
  measures: Record<string, number>;
}

/** A sweep's part of a Run. */
export interface SweepReport {
  title: string;
  /** In the order of their indexes. */
  plays: SweepPlay[];
  /** How many plays the whole sweep has. */
  planned: number;
  /** The names of the user's measures. */
  measured?: string[];
  /** Set while this is one of several parts, whose bound is left to the reporter. */
  part?: { index: number; count: number };
  /** The spec, from the project's folder. */
  file?: string;
  /** Absent unless there is a bound and every play was made. `text` is the bound's source. */
  bound?: { met: boolean; text: string };
}

export interface SweepFigures {
  plays: SweepPlay[];
  wins: number;
  lost: SweepPlay[];
  /** The share of plays that were won, from 0 to 1. */
  rate: number;
  /** Where the rate over all seeds lies, with 95% confidence. */
  interval: Interval;
  measures: Record<string, Distribution>;
}

/** What a sweep's `expect` is given. */
export interface SweepResult<Measure extends string = string> extends SweepFigures {
  measures: Record<Measure | 'steps', Distribution>;
  /** The same figures for each setup, in the order given. */
  setups: (Omit<SweepResult<Measure>, 'setups'> & { setup?: Json })[];
}

export function sweepResult(plays: SweepPlay[], measured: string[] = []): SweepResult {
  const names = [...new Set([...measured, ...plays.flatMap(({ measures }) => Object.keys(measures))])];
  const bySetup = groupBy(plays, ({ setup }) => canonical(setup));
  const setups = [...bySetup.values()].map((group) => ({ ...figuresOf(group, names), setup: group[0]?.setup }));
  return { ...figuresOf(plays, names), setups };
}

function figuresOf(plays: SweepPlay[], names: string[]): SweepFigures {
  const lost = plays.filter(({ won }) => !won);
  const wins = plays.length - lost.length;
  const valuesOf = (name: string): number[] => plays.flatMap(({ measures }) => measures[name] ?? []);
  return {
    plays,
    wins,
    lost,
    rate: wins / plays.length,
    interval: wilsonInterval(wins, plays.length),
    measures: Object.fromEntries(names.map((name) => [name, distributionOf(valuesOf(name))])),
  };
}
