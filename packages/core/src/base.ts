// What any package may use at little cost: the lowest two layers, and the tap on `console.error`.

export { BudgetSpent } from './contract/budget.ts';
export type { ActionTemplate, GameDefinition } from './contract/definition.ts';
export type { Finding } from './contract/finding.ts';
export type {
  Action,
  Awaitable,
  Connect,
  Game,
  GameContext,
  Json,
  Observation,
  ResetOptions,
  Wire,
} from './contract/game.ts';
export type { Host } from './contract/host.ts';
export type { Inspector } from './contract/lines.ts';
export { checkObservation, isAction } from './contract/observation.ts';
export type { Oracle } from './contract/oracle.ts';
export { isCompound, partsOf, REJOIN, TOGETHER, withoutSeat } from './contract/party.ts';
export { DRAWS, type MissingFile, type Rendered, type ShownNumbers } from './contract/rendered.ts';
export type { Run, Usage } from './contract/run.ts';
export { modelSettings } from './contract/settings/model.ts';
export { type Settings, type SettingsInput, settingsShape } from './contract/settings/schema.ts';
export { actionText, RESET, type Step, stepsTo } from './contract/step.ts';
export { clearTimeout, dateNow, nextTurn, now, setInterval, setTimeout, sleep } from './lib/clock.ts';
export { TIMED_OUT, withDeadline } from './lib/deadline.ts';
export { asStartCrash, isStartCrash, isTaskError, messageOf, stackOf, TaskError } from './lib/errors.ts';
export { canonical, hashText } from './lib/hash.ts';
export { tryLock } from './lib/lock.ts';
export { parseOrExplain } from './lib/parse.ts';
export { isRecord, splitPath, valueAt } from './lib/paths.ts';
export { type Random, seededRandom } from './lib/random.ts';
export { section, userFunction } from './lib/schema.ts';
export { hideCredential, hideHeaders, redact, redactInPlace, redactJson, revealJson } from './lib/secrets.ts';
export { type Change, snapshot } from './lib/snapshot.ts';
export { notedSources, noteSources } from './lib/sources.ts';
export { parseStored, writeStored } from './lib/stored-file.ts';
export { beginSuite, type SuiteRun } from './lib/suite-folder.ts';
export {
  aligned,
  clip,
  counted,
  duration,
  grouped,
  money,
  oneLine,
  printable,
  shellWord,
  slug,
  startOf,
} from './lib/text.ts';
export { importFile, readText } from './lib/text-file.ts';
export { askUser, callUser } from './lib/user-code.ts';
export { checkRules, checkSchema, type Permission, type Problem, permissionChecker } from './lib/validate.ts';
export { ConsoleErrors, consoleError } from './session/console-errors.ts';
