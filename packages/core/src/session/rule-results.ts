import type { DocumentedRule } from '../contract/run.ts';
import type { Step } from '../contract/step.ts';
import { isTaskError } from '../lib/errors.ts';
import { counted } from '../lib/text.ts';
import { isSameStatement, statementsIn } from '../rules/documented.ts';
import {
  type ProposedRule,
  proposedRulesFile,
  type RulePlay,
  readProposedRules,
  ruleId,
  ruleName,
  sentencesOf,
  writeRulesFile,
} from '../rules/file.ts';
import type { WatchedRule } from '../rules/group.ts';
import { movesTo, storedMoves } from './move.ts';
import type { Session } from './session.ts';

const WORSE_RESULTS: DocumentedRule['result'][] = ['untested', 'held', 'suspected', 'broken'];
const MOST_PROPOSED_RULES = 1_000;
const MOST_NAMED_RULES = 3;
const LONGEST_PLAY = 500;

/** Each sentence and table row of the docs, with the worst result of what tested it. Undefined if nothing could have. */
export function documentedResults<State>({ rules, model, goal }: Session<State>): DocumentedRule[] | undefined {
  if (rules.docs.length === 0 || (goal && rules.results().length + rules.checks.size === 0)) return undefined;
  const results = statementsIn(rules.docs).map(
    ({ file, text }): DocumentedRule => ({ file, sentence: text, result: 'untested' }),
  );
  const bySentence = new Map(results.toReversed().map((own) => [own.sentence, own]));
  const record = (sentence: string, result: DocumentedRule['result'], id?: string): void => {
    const own = bySentence.get(sentence) ?? results.find((other) => isSameStatement(other.sentence, sentence));
    if (own && id) own.rules = [...(own.rules ?? []), id];
    if (own && WORSE_RESULTS.indexOf(result) > WORSE_RESULTS.indexOf(own.result)) own.result = result;
  };
  for (const rule of rules.results()) {
    const { id, stored, standing, applied, broken } = rule;
    const failure = standing === 'accepted' && broken > 0 ? 'broken' : 'suspected';
    const result = rules.isBroken(rule) ? failure : applied > 0 ? 'held' : 'untested';
    if (standing !== 'outdated') for (const sentence of sentencesOf(stored)) record(sentence, result, id);
  }
  for (const [{ id, rule }, result] of rules.checks) record(rule.sentence, result, id);
  for (const { sentence, result } of model.documentedRules) record(sentence, result);
  return results;
}

/** Flags the accepted rules that guard nothing, and keeps the proposed ones. Only a hunt is expected to make each apply. */
export function concludeRules<State>(session: Session<State>, hunted: boolean): void {
  const { notes, settings } = session;
  const committed = session.rules.results().filter(({ standing }) => standing !== 'proposed');
  const flag = (rules: WatchedRule<State>[], trouble: string, detail = (_: WatchedRule<State>) => ''): void => {
    const names = rules.slice(0, MOST_NAMED_RULES).map((own) => `${own.id} "${ruleName(own.stored)}"${detail(own)}`);
    if (rules.length > MOST_NAMED_RULES) names.push(`and ${rules.length - MOST_NAMED_RULES} more`);
    if (rules.length > 0)
      notes.add(`${settings.rulesFile}: ${counted(rules.length, 'rule')} ${trouble}: ${names.join(', ')}`);
  };
  flag(
    committed.filter(({ standing }) => standing === 'outdated'),
    'cannot fail a test, as the docs do not have the sentence',
  );
  flag(
    committed.filter(({ firstError }) => firstError),
    'could not be judged at some step',
  );
  flag(
    committed.filter(({ applied, firstError }) => hunted && applied === 0 && !firstError),
    'never applied',
  );
  flag(
    committed.filter(({ absent, broken, firstError }) => hunted && absent && broken === 0 && !firstError),
    'held on a field that the state lacks',
    ({ absent }) => ` (${absent})`,
  );
  try {
    saveProposedRules(session);
  } catch (error) {
    if (!isTaskError(error, 'store')) throw error;
    notes.add(`The proposed rules were not kept: ${error.message}`);
  }
}

/** Left by earlier runs. They only save effort, so a file that cannot be read is as good as none. */
export function earlierProposals<State>({ game, settings, notes }: Session<State>): ProposedRule[] {
  try {
    return readProposedRules(proposedRulesFile(settings.outputDir, game.name));
  } catch (error) {
    if (!isTaskError(error, 'store')) throw error;
    notes.add(`Earlier proposed rules were left out: ${error.message}`);
    return [];
  }
}

/** Writes this run's proposals over those of earlier runs, for `gametask rules accept`. */
export function saveProposedRules<State>(session: Session<State>): void {
  const { game, settings, notes } = session;
  const watched = session.rules.groups.flatMap(({ rules }) => rules);
  if (session.rules.reached.size === 0 && !watched.some(({ standing }) => standing === 'proposed')) return;
  const kept = new Map(earlierProposals(session).map((rule) => [ruleId(rule), rule]));
  for (const rule of watched) {
    const { id, stored, standing, withdrawn, applied, firstError, firstBreak, shortestBreak } = rule;
    const plays = playsTo(session, [shortestBreak, firstBreak?.step]) ?? kept.get(id)?.plays;
    const result = session.rules.isBroken(rule)
      ? 'broken'
      : applied > 0
        ? 'held'
        : (kept.get(id)?.result ?? 'untested');
    if (standing !== 'proposed' || withdrawn || (firstError && result !== 'broken' && !plays)) kept.delete(id);
    else kept.set(id, { ...stored, id, plays, result });
  }
  for (const [id, { rule, ends }] of session.rules.reached) {
    const plays = playsTo(session, ends);
    const isAccepted = watched.some((own) => own.id === id && own.standing !== 'proposed');
    if (plays && !isAccepted) kept.set(id, { ...rule, plays, result: 'broken' });
  }
  writeRulesFile(proposedRulesFile(settings.outputDir, game.name), [...kept.values()].slice(-MOST_PROPOSED_RULES));
  if (kept.size > 0) notes.add('Rules were proposed, and fail no test until accepted: see "npx gametask rules list"');
}

/** Give both the shrunk line and the one that was played: shrinking may find a short cut through another bug. */
function playsTo<State>(session: Session<State>, ends: (Step<State> | undefined)[]): RulePlay[] | undefined {
  const usable = ends.filter((end): end is Step<State> => !!end && end.number > 0 && end.number <= LONGEST_PLAY);
  const plays = usable
    .filter((end, index) => usable.findIndex(({ number }) => number === end.number) === index)
    .map((end) => ({
      seed: end.seed,
      moves: storedMoves(movesTo(session, end)),
    }));
  return plays.length > 0 ? plays : undefined;
}
