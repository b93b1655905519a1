import * as z from 'zod';
import type { GameDefinition } from '../contract/definition.ts';
import type { Host } from '../contract/host.ts';
import type { Run } from '../contract/run.ts';
import type { SettingsInput } from '../contract/settings/schema.ts';
import { canonical } from '../lib/hash.ts';
import { revealJson } from '../lib/secrets.ts';
import { readDocs } from '../perception/docs.ts';
import { replayRulePlays } from '../players/rule-plays.ts';
import { replay } from '../replay/replay.ts';
import { meaningOfStep } from '../replay/route.ts';
import { committedRoutes } from '../routes/committed.ts';
import { ruleName } from '../rules/file.ts';
import type { WatchedRule } from '../rules/group.ts';
import type { Session } from '../session/session.ts';
import { RunBuilder } from './run-builder.ts';

export interface RuleReport {
  run: Run;
  rules: (Pick<WatchedRule<unknown>, 'id' | 'standing' | 'applied'> & {
    name: string;
    broken: boolean;
    problem?: string;
  })[];
}

/** Of the actions left: for samples before the model writes, and for the search before it reviews what broke. */
const RULE_SEARCH_SHARES = [0.25, 0.75];

const SHARE_FOR_ROUTES = 0.3;

/** Tries the accepted and the proposed rules against a search. A named model first writes those that are missing. */
export async function testRules<State>(
  options: SettingsInput<State> & { game: GameDefinition<State> },
  host: Host = {},
): Promise<RuleReport> {
  const builder = new RunBuilder('hunt', 'rules', options.game);
  let opened: Session<State> | undefined;
  await builder.guard(async () => {
    const session = await builder.open(options, host, { game: z.unknown() });
    opened = session;
    const { settings, budgets } = session;
    const { roam } = await import('../players/roam.ts');
    const { adoptEarlierProposals, reviewRules, writeRules } = await import('../players/model/rule-writing/write.ts');
    session.referee.docs = await readDocs(session);
    if (session.referee.docs.length === 0)
      session.notes.add('The game has no "docs", so there is nothing to write rules from.');
    await adoptEarlierProposals(session);
    await replayRulePlays(session);
    let searches = 0;
    const search = async (share = 1): Promise<void> => {
      // Each has a seed of its own, so that it does not repeat the last.
      const restore = session.amend({ seed: settings.seed + searches });
      if (searches++ > 0 && session.canReset) await session.reset();
      const limit = { actions: Math.floor(budgets.actionsLeft * share), seconds: (budgets.msLeft * share) / 2000 };
      await budgets
        .within({ ...(share < 1 && limit), setting: 'budget' }, () => roam(session, '', builder.probes))
        .finally(restore);
    };
    await budgets.within({ ...settings.budget, setting: 'budget' }, async () => {
      await openWithRoutes(session);
      for (const [index, think] of settings.model.name ? [writeRules, reviewRules].entries() : []) {
        await search(RULE_SEARCH_SHARES[index]);
        const stop = await budgets.within({ setting: 'budget' }, () => think(session));
        if (stop) session.notes.add(`model: its work on the rules ended early: ${stop.message}`);
      }
      await search();
    });
  });
  const run = await builder.finish();
  const rules = (opened?.rules.results() ?? []).map((rule) => {
    const { id, stored, standing, applied, firstError } = rule;
    const broken = opened?.rules.isBroken(rule) ?? false;
    return { id, name: ruleName(stored), standing, applied, broken, problem: firstError?.verdict.problem };
  });
  return { run, rules };
}

/** Plays the routes within a share of the budget, and leaves a fresh game. */
export async function openWithRoutes<State>(session: Session<State>): Promise<void> {
  const { budgets, resets } = session;
  const actions = Math.floor(budgets.actionsLeft * SHARE_FOR_ROUTES);
  await budgets.within({ actions, setting: 'budget' }, () => playRoutes(session));
  if (session.resets > resets) await session.reset();
}

/** The project's routes lead further into the game than a short search does. */
export async function playRoutes<State>(session: Session<State>): Promise<void> {
  for (const { setup, seed, moves } of session.canReset ? committedRoutes(session, { anywhere: true }) : []) {
    if (canonical(setup) !== canonical(session.settings.setup)) continue;
    await session.reset('route', seed);
    const taken = revealJson(moves).map((move) => ({
      action: move.do,
      meaning: meaningOfStep(move),
      offered: !move.unlisted,
    }));
    await replay(session, taken, { by: 'route' });
  }
}
