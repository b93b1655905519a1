import type { Action, Json } from './game.ts';
import type { Violation } from './oracle.ts';
import type { TraceStep } from './trace.ts';

export interface Finding extends Violation {
  id: string;
  /** From a fresh game to the step that shows it. */
  repro: Action[];
  /** The seed of the repro's game, if it is not the run's. */
  seed?: number;
  /** The same for its setup. */
  setup?: Json;
  /** The repro's steps, with what each changed. */
  steps: TraceStep[];
  /** The step number at which it was first seen, before shrinking. */
  seenAt: number;
  /** The actions that the run had spent by then, in all its games. */
  foundAfter?: number;
  /** Absent if it was not replayed. */
  proof?: { attempts: number; recurred: number };
  /** The file that `gametask replay` runs, from the project's folder. */
  reproFile?: string;
  /** A scripted test to paste into the suite. */
  spec?: string;
}

/** A finding that a person has ruled on. */
export interface KnownFinding {
  id: string;
  title: string;
  decision: 'accepted' | 'dismissed';
  reason: string;
  /** False for an accepted bug whose repro no longer shows it. */
  recurred: boolean;
}
