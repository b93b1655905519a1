// What the command line, worlds and the studio use of the layers that play.

/** The model's client is large, and is loaded only by what talks to a model. */
export const loadModelClient = (): Promise<typeof import('./llm/client.ts')> => import('./llm/client.ts');

export const loadWorkbench = (): Promise<typeof import('./run/workbench.ts')> => import('./run/workbench.ts');

export { replayRepro } from './findings/replay.ts';
export {
  mayHaveLostOracle,
  REPRO_SUFFIX,
  type Repro,
  readRepro,
  reproText,
  savedRepros,
} from './findings/repro-file.ts';
export { type Ruling, readRulings, rulingsText, triagePath } from './findings/rulings.ts';
/** What `gametask` exports, for a spec that is loaded outside its runner. */
export * as publicApi from './index.ts';
export { ModelClient } from './llm/client.ts';
export type { ModelUsage } from './llm/meter.ts';
export type { Answer } from './llm/question.ts';
export { describeMilestones } from './milestones/describe.ts';
export { type Milestones, requireMilestones } from './milestones/file.ts';
export type { LearnOutcome, LearnRequest } from './milestones/in-run.ts';
export { checkTraceCount } from './milestones/learn.ts';
export { changesText } from './oracles/evidence.ts';
export { readDocs } from './perception/docs.ts';
export { wordsIn } from './perception/english/words.ts';
export { Facts } from './perception/facts.ts';
export { Noise } from './perception/noise.ts';
export { describeState } from './players/model/describe-state.ts';
export { OPERATIONS, type Operation, operationSchema, operationsHelp, STEP_HELP } from './players/model/operations.ts';
export { Planner } from './players/planner/planner.ts';
export { writeReport } from './report/files.ts';
export { html, Markup } from './report/html/markup.ts';
export { changeText, valueText } from './report/steps.ts';
export { savePlayAsRoute } from './routes/person.ts';
export { checkText, readChecks, readProposedChecks, type StoredCheck, writeChecks } from './rules/checks.ts';
export {
  type ProposedRule,
  readProposedRules,
  readRules,
  ruleId,
  ruleName,
  type StoredRule,
  sentencesOf,
  writeRulesFile,
} from './rules/file.ts';
export { RULE_LANGUAGE_HELP } from './rules/language.ts';
export { createSession } from './run/create-session.ts';
export { hunt } from './run/hunt.ts';
export { checkMilestones, learnMilestones } from './run/milestones.ts';
export { type RuleReport, testRules } from './run/rules.ts';
export { resolveSettings } from './run/settings/resolve.ts';
export { playCase, type Sweep } from './run/sweep/play-case.ts';
export { askBound, errorOf } from './run/sweep/tally.ts';
export type { SweepPlace, WorkerAnswer, WorkerRequest } from './run/sweep/worker.ts';
export type { Workbench, WorkbenchPosition } from './run/workbench.ts';
export type { VerifiedTest } from './runner/verify.ts';
export { Session } from './session/session.ts';
