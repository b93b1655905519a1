import type { Action } from '../game/contract.ts';
import type { Violation } from '../oracles/oracle.ts';
import type { TraceStep } from '../report/trace.ts';

export interface Finding extends Violation {
  id: string;
  /** From a fresh game to the step that shows it. */
  repro: Action[];
  /** The repro's steps, with what each changed. */
  steps: TraceStep[];
  /** The step number at which it was first seen, before shrinking. */
  seenAt: number;
  /** Absent if it was not replayed. */
  proof?: { attempts: number; recurred: number };
  /** The state's paths that the finding is about. */
  paths?: string[];
  /** A model's explanation, which is only its claim. */
  claim?: string;
  /** The file that `gametask replay` runs, from the project's folder. */
  reproFile?: string;
  /** A scripted test to paste into the suite. */
  spec?: string;
}
