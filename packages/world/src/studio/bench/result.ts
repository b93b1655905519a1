import type { Usage } from '@gametask/core/base';
import { DIFFICULTIES, type Difficulty } from '../bugs/mutators.ts';
import type { Verdicts } from './score.ts';
import type { KnownBug } from './subject.ts';

export const MODES = ['player', 'qa'] as const;
export type Mode = (typeof MODES)[number];

/** From 0 to 1, by a number of steps. */
export type Recall = Record<string, number>;

export interface ScoredReport extends Verdicts {
  game: string;
  text: string;
  confirmed: boolean;
  /** The steps that the hunt had spent when it first saw this. */
  after: number;
}

export interface ModeResult {
  recall: Recall;
  /** Only the difficulties that some bug has. */
  byDifficulty: Partial<Record<Difficulty, Recall>>;
  /** Recall at the last step, counting only reports that would fail a test. */
  confirmedRecall: number;
  /** Recall at the last step, counting only repros that end on the very step at which the bug acts. */
  directRecall: number;
  /** Recall at the last step by the critic's verdicts. */
  criticRecall?: number;
  /** Reports on the games with bugs that earn none. */
  falseReports: number;
  /** Confirmed findings on the clean twins, each of which would fail a test. */
  falseFailures: number;
  /** Suspected findings on the clean twins. */
  falseSuspicions: number;
  /** With the twins and the proofs. */
  cost: Usage & { seconds: number; money?: number };
  bugs: (KnownBug & { foundAfter: number | null })[];
  reports: ScoredReport[];
  twinReports: ScoredReport[];
}

const MARKS = [50, 100, 200, 500, 1000, 2000, 5000];

const marksUpTo = (steps: number): number[] => [...MARKS.filter((mark) => mark < steps), steps];

/** The exact verdict where there is one, and else the critic's. */
export const earned = ({ exact, critic }: Verdicts): string | null => (exact === undefined ? critic : exact) ?? null;

export function summarise(
  known: readonly KnownBug[],
  steps: number,
  { reports, twinReports, cost }: Pick<ModeResult, 'reports' | 'twinReports' | 'cost'>,
): ModeResult {
  const bugs = known.map((bug) => {
    const times = reports.filter((report) => earned(report) === bug.id).map(({ after }) => after);
    return { ...bug, foundAfter: times.length > 0 ? Math.min(...times) : null };
  });
  const recallOf = (some: typeof bugs): Recall =>
    Object.fromEntries(marksUpTo(steps).map((mark) => [mark, foundBy(some, mark)]));
  const share = (ids: (string | null | undefined)[]): number => new Set(ids.filter(Boolean)).size / known.length;
  const grades = DIFFICULTIES.map((grade) => [grade, bugs.filter(({ difficulty }) => difficulty === grade)] as const);
  const falseFailures = twinReports.filter(({ confirmed }) => confirmed).length;
  return {
    recall: recallOf(bugs),
    byDifficulty: Object.fromEntries(
      grades.flatMap(([grade, some]) => (some.length > 0 ? [[grade, recallOf(some)]] : [])),
    ),
    confirmedRecall: share(reports.filter(({ confirmed }) => confirmed).map(earned)),
    directRecall: share(reports.filter(({ direct }) => direct).map(earned)),
    criticRecall: reports.some(({ critic }) => critic !== undefined)
      ? share(reports.map(({ critic }) => critic))
      : undefined,
    falseReports: reports.filter((report) => earned(report) === null).length,
    falseFailures,
    falseSuspicions: twinReports.length - falseFailures,
    cost,
    bugs,
    reports,
    twinReports,
  };
}

export function foundBy(bugs: ModeResult['bugs'], steps: number): number {
  return bugs.filter(({ foundAfter }) => foundAfter !== null && foundAfter <= steps).length / bugs.length;
}
