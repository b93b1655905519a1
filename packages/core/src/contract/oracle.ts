import { hashText } from '../lib/hash.ts';
import type { GameDefinition } from './definition.ts';
import type { Doc } from './doc.ts';
import type { StepEffects } from './effects.ts';
import type { Action } from './game.ts';
import type { Host } from './host.ts';
import type { Party } from './party.ts';
import type { Settings } from './settings/schema.ts';
import type { StateReader } from './state-reader.ts';
import type { Step } from './step.ts';

/** The kinds that the built-in oracles report. A user's oracle may add its own. */
export const FINDING_KINDS = [
  'crash',
  'hang',
  'rule',
  'schema',
  'may-change',
  'count',
  'stuck',
  'slow',
  'prerequisite',
  'value',
  'refusal',
  'double-reward',
  'free-loop',
  'undo',
  'text',
  'position',
  'effect',
  'design',
  'asset',
  'display',
  'desync',
  'total',
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];

/** What an oracle reports. */
export interface Violation {
  kind: string;
  /** Confirmed means that a stated expectation was broken, and fails the test. A guess is suspected. */
  status: 'confirmed' | 'suspected';
  title: string;
  /** Violations with one kind and cause are one finding. The default is the title. */
  cause?: string;
  /** The action that brought it about. A ruling on the finding then covers no other action's. */
  trigger?: string;
  expected?: string;
  observed?: string;
  /** The state's paths that it is about. */
  paths?: string[];
  /** The game's own stack or log. */
  stack?: string;
  /** For a suspicion: the source of an entry of `always` that states the expectation, and so makes it fail. */
  rule?: string;
  /** A model's explanation, which is only its claim. */
  claim?: string;
}

export interface Grounds<State> {
  /** Asked when play is over, since later steps may explain this one. True withdraws the report. */
  unless?: () => boolean;
  /** A step, perhaps of an earlier game, that set the expectation. A replay goes there first. */
  witness?: Step<State>;
  /** The earlier step that was at fault, if this one has only made that plain. */
  at?: Step<State>;
  /** Report it only if every replay shows it again. */
  mustRecur?: boolean;
  /** Show it only to a user who asks for its kind: with a matcher, a ruling or the setting `suspect`. */
  onRequest?: boolean;
  /** It rests on the task's goal, which a repro does not hold. A replay is then judged by what its last step does. */
  needsGoal?: boolean;
  /** How many actions after its trigger it shows. */
  delay?: number;
}

export type Report<State> = (violation: Violation, grounds?: Grounds<State>) => void;

/** Hears every step, the reset included. `step.before` is its history: play may have gone back since the last call. */
export type Check<State> = (step: Step<State>, report: Report<State>) => void;

export interface OracleContext<State> {
  readonly game: GameDefinition<State>;
  readonly settings: Settings<State>;
  readonly perception: StateReader<State>;
  /** The runner's snapshot mode, for an oracle that keeps a baseline. */
  readonly update: Host['update'];
  /** The design documents. Empty in a hunt in player mode. */
  docs(): readonly Doc[];
  /** What a step did, as the built-in oracles read it. */
  effects(step: Step<State>): StepEffects;
  /** What may be done at a step. */
  offered(at: Step<State>): Action[];
  /** Whether the task's goal holds at a step. False in a hunt, and where `done` throws. */
  reached(at: Step<State>): boolean;
  /** Whether a reload closes and opens the game, which may then lose what it was never meant to store. */
  reopens(): boolean;
  /** The seats, if the game is a `party`. */
  party(): Party | undefined;
  /** The task's goal, in its own words. */
  goal(): string | undefined;
  /** Asks to be called once play is over, as for storing what was learned. */
  onEnd(listener: () => void): void;
}

// biome-ignore lint/suspicious/noExplicitAny: most oracles suit any game
export interface Oracle<State = any> {
  name: string;
  /** All that it reports is `onRequest`, so it is not run where nobody can ask. */
  onRequest?: boolean;
  /** Called once for each run. Nothing in return means that there is nothing to check. */
  watch?(context: OracleContext<State>): Check<State> | undefined;
  /**
   * Called after play with the steps that were taken, to learn what is usual. The check then hears each of them,
   * and every step of a proof. A replay has only the steps of its repro and of its witness to learn from.
   */
  review?(steps: readonly Step<State>[], context: OracleContext<State>): Check<State> | undefined;
}

/** The same in every run that meets the same cause. */
export function idOf({ kind, cause, title }: Violation): string {
  return `${kind}-${(hashText(cause ?? title) % 36 ** 6).toString(36).padStart(6, '0')}`;
}
