import type { TaskErrorKind } from '../lib/errors.ts';
import type { ModelFacts } from '../llm/facts.ts';
import type { OracleFacts } from '../oracles/facts.ts';
import type { ReportFacts } from '../report/facts.ts';
import type { RouteFacts } from '../routes/facts.ts';
import type { Stop } from '../session/budget.ts';
import type { Finding } from './finding.ts';
import type { Action, Json } from './game.ts';
import type { PlayerName } from './step.ts';

export type Verdict = 'passed' | 'bug' | 'gave-up' | 'stale' | 'error';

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
export interface Run extends ModelFacts, OracleFacts, RouteFacts, ReportFacts {
  version: 1;
  kind: 'task' | 'hunt' | 'script';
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
}
