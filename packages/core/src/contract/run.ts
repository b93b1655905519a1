import type { TaskErrorKind } from '../lib/errors.ts';
import type { Finding, KnownFinding } from './finding.ts';
import type { Action, Json } from './game.ts';
import type { FileLines } from './lines.ts';
import type { PlayerName } from './step.ts';
import type { SweepReport } from './sweep.ts';
import type { TraceStep } from './trace.ts';

export type Verdict = 'passed' | 'bug' | 'gave-up' | 'stale' | 'missed' | 'error';

/** Over all phases: reaching the goal, returns, probes and proofs. */
export interface Usage {
  actions: number;
  modelCalls: number;
  inputTokens: number;
  outputTokens: number;
}

/** Counts of abstract states and of the actions taken from them. */
export interface Coverage {
  states: number;
  transitions: number;
  /** States that no earlier run had seen. */
  newStates: number;
  places: string[];
  /** Kinds of action that were offered, and how often each was taken. */
  actionKinds: Record<string, number>;
}

/** Plain JSON. Reporters read nothing else. */
export interface Run extends RouteFacts {
  version: 1;
  kind: 'task' | 'hunt' | 'script' | 'baseline' | 'sweep';
  game: string;
  goal: string;
  seed: number;
  setup?: Json;
  verdict: Verdict;
  completed: boolean;
  /** From reset to done, if completed. */
  route: Action[];
  findings: Finding[];
  usage: Usage;
  actionsBy: Partial<Record<PlayerName, number>>;
  coverage: Coverage;
  /** Why play ended short of the goal. */
  stop?: Stop;
  error?: { kind: TaskErrorKind; message: string; stack?: string };
  notes: string[];
  ms: number;

  /** With the setting `lines`, those of the game's files that play reached and did not reach. */
  lines?: FileLines[];
  /** The names of the user's rules that were checked. */
  rules?: string[];
  /** Findings in the triage file that this run met or tried. They are not among `findings`. */
  known?: KnownFinding[];
  /** By kind of probe, how many were made and the actions that they took. */
  probes?: Record<string, { tries: number; actions: number }>;

  /** Each way in which the game plays otherwise than its baseline. Any makes the verdict `stale`, at best. */
  differences?: Difference[];
  baseline?: BaselineReport;
  /** A sweep whose bound is not met has the verdict `missed`. */
  sweep?: SweepReport;

  /** The model that was named, if any. */
  model?: string;
  /** Absent if nothing needed the model. */
  modelUse?: ModelUse;
  /** For a hunt that a model led, or that has accepted checks. */
  documentedRules?: DocumentedRule[];

  /** Every step to the goal with all that it changed, a slimmed trace to the furthest point reached, or a hunt's longest line. */
  trace?: TraceStep[];
  /** Screenshots, in the order in which they were taken. */
  frames?: Frame[];
  /** Where this run's files go, from the project's folder. */
  folder?: string;
  /** The diagnosis, from the project's folder, once a runner has written it. */
  diagnosis?: string;
  /** By file, the text of each repro, so that a report can be made on another machine. */
  repros?: Record<string, string>;
  /** In a scripted test: the player's name if there were several, and what the agent was asked to do. */
  player?: string;
  plays?: PlayFacts[];
}

/** One cause of the game playing differently. */
export interface Difference {
  id: string;
  /** `wording` is other words alone, `chance` an outcome that comes more or less often, and `picture` the screen alone. */
  kind: 'effect' | 'wording' | 'chance' | 'picture';
  /** Such as `open box: coins +1, now +100`. */
  title: string;
  was: string;
  now: string;
  /** Each field of the state that changes in another way than it did, in any of its plays. */
  fields?: { path: string; was: string; now: string }[];
  /** What a model made of it against the docs, which is only its claim. */
  claim?: string;
  /** How many of the baseline's plays it touched. */
  plays: number;
  /** Other actions that differ in the same way. */
  alsoAt?: string[];
  setup?: Json;
  seed: number;
  /** From a fresh game to the step that shows it. */
  repro: Action[];
  steps: TraceStep[];
  /** PNGs in base64, and the file that has all three from top to bottom, from the project's folder. */
  pictures?: { before: string; after: string; where: string; file?: string };
}

/** What became of a baseline's file. */
export interface BaselineReport {
  /** From the project's folder. */
  file: string;
  /** `missing`: there is none, and this run did not write one. `left`: the first part records or updates it. */
  status: 'recorded' | 'missing' | 'same' | 'differs' | 'updated' | 'left';
  plays: number;
  steps: number;
  /** New fields, actions and scenery, which fail nothing. */
  added: string[];
  /** The dice fell differently, so only what holds under every seed was compared, and the odds. */
  diceMoved?: boolean;
  /** The share of the plays that was compared. */
  part?: { index: number; count: number };
  /** The titles of the differences that an update accepted. */
  accepted?: string[];
  /** How to accept the game as it is, such as `run with -u`. */
  accept: string;
}

/** Why play ended short of the goal. */
export interface Stop {
  reason: 'actions' | 'seconds' | 'modelCalls' | 'tokens' | 'stalled' | 'over' | 'fault';
  message: string;
}

/** How the model was used, beyond the calls and tokens in `usage`. */
export interface ModelUse {
  /** In the currency of `model.prices`, if they are set. */
  cost?: number;
  /** The input tokens that the provider read from its cache. */
  cachedTokens: number;
  retries: number;
  invalidAnswers: number;
  /** How often the planner took over from the model. */
  leadLost: number;
  /** What the server turned out not to take, such as `no temperature`. */
  adaptations: string[];
  /** What the model made of its last stall, which is only its claim. */
  analysis?: string;
}

/** A sentence of the docs. `suspected` is the model's opinion; `broken` means that an accepted rule failed. */
export interface DocumentedRule {
  file: string;
  sentence: string;
  result: 'untested' | 'held' | 'suspected' | 'broken';
  /** The ids of the rules that test it. With the result `untested`, none of them has applied. */
  rules?: string[];
}

/** Whose fault a failure is, and why we think so. */
export interface Blame {
  on: 'game' | 'agent' | 'unknown';
  evidence: string;
}

/** A trace, checked against a milestones file. */
export interface MilestoneResult {
  file: string;
  passed: boolean;
  /** The share of milestones that were reached in order, from 0 to 1. */
  coverage: number;
  /** Every milestone in order, with the step that reached it if one did. */
  milestones: { name: string; step?: number }[];
  /** The names of those that were not reached. */
  missing: string[];
  /** Whether the trace ends as the passing ones did. */
  endMatches: boolean;
  /** Present if it did not pass. */
  blame?: Blame;
}

/** A line of the old route beside the new one. `text` reads like `attack Bandit  x5`. */
export interface RouteDiffLine {
  change: 'same' | 'removed' | 'added';
  text: string;
}

export interface RouteRepair {
  /** Where and how the old route broke: `step 4, "go workshop", was refused: The hatch is jammed.` */
  reason: string;
  /** Absent if no other way was found. */
  by?: 'planner' | 'model';
  /** Every old and new step, in order. Empty if no other way was found. */
  diff: RouteDiffLine[];
}

/** What became of a task's stored route. */
export interface RouteReport {
  /** From the project's folder. */
  file: string;
  /**
   * `recorded`: there was none, and live play found one. `missing`: there was none, and play fell short.
   * `followed`: it led to the goal. `repaired`: it broke, and another way was found. `broken`: none was.
   * `hint`: the game does not repeat itself, so play went on live from where the route stopped fitting.
   */
  status: 'recorded' | 'missing' | 'followed' | 'repaired' | 'broken' | 'hint';
  /** Whether this run wrote the file. */
  saved: boolean;
  /** Small differences that the route held through, such as `step 3, "attack Bandit": 1 more time`. */
  absorbed: string[];
  repair?: RouteRepair;
  /** For a stale route: what to do next, in a sentence. */
  advice?: string;
}

/** The route file's and the milestones' part of a Run. */
export interface RouteFacts {
  /** Set if the route no longer fits and this run may not change it. */
  stale?: boolean;
  /** Absent if routes are not stored, as with no test runner. */
  storedRoute?: RouteReport;
  /** How many steps live play's own way to the goal had, before it was shortened. */
  shortenedFrom?: number;
  /** Present if the task has accepted milestones. */
  milestones?: MilestoneResult;
}

/** One `play` of a scripted test. */
export interface PlayFacts extends RouteFacts {
  goal: string;
  completed: boolean;
  lastStep: number;
}

export interface Frame {
  /** The number of the step after which it was taken. */
  step: number;
  /** The id of the finding of whose repro that is a step. Absent for a step of the trace. */
  finding?: string;
  /** In base64. */
  png: string;
}

export const confirmedIn = (run: Run): Finding[] => run.findings.filter(({ status }) => status === 'confirmed');

export const suspectedIn = (run: Run): Finding[] => run.findings.filter(({ status }) => status === 'suspected');
