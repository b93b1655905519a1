import { type Step, stepsTo } from '../../contract/step.ts';
import { Deeds, mentions, wordsOfName } from '../../oracles/inferred/reading/deed.ts';
import type { Attempt } from '../../session/attempt.ts';
import type { Goal } from '../../session/goal.ts';
import { reachedOffRoute } from '../../session/oracle-runner.ts';
import type { Session } from '../../session/session.ts';
import { DeadEnds } from './dead-ends.ts';
import { DeathProbe } from './death-probe.ts';
import { Explorer } from './explorer.ts';
import { playVariation, variationsOf } from './route-probes.ts';
import { countProbe } from './tally.ts';

const WORTH_AN_ACTION = 0.012;
/** The most that each dear kind of probe may have of the actions spent so far, beyond its first try. */
const SHARES = { variations: 0.2, deadEnds: 0.35, deaths: 0.08 };
/** A task's own things come before the rest of the game. */
const ON_TOPIC = 1.5;
const MOST_DEATHS = 3;

/** Shares the budget in force between variations of the route, dead ends and the explorer, until nothing is left to try. */
export async function probeAround<State>(
  session: Session<State>,
  goal: Goal<State>,
  { last, completed }: Attempt<State>,
): Promise<void> {
  const reached = (step: Step<State>): boolean => reachedOffRoute(session, step);
  const route = stepsTo(last);
  const topics = [...wordsOfName(goal.text), ...route.flatMap((step) => Deeds.of(session).at(step).words)];
  const explorer = new Explorer(session, {
    floor: WORTH_AN_ACTION,
    interestIn: (label) => (mentions(topics, label) ? ON_TOPIC : 1),
  });
  const dying = new DeathProbe(session);
  const deadEnds = completed ? new DeadEnds(session, goal, last, reached) : undefined;
  for (const step of [route[0]?.before ?? last, ...route]) {
    explorer.learn(step);
    dying.learn(step);
  }
  const stop = session.onStep((step) => {
    if (step.by !== 'probe') return;
    dying.learn(step);
    deadEnds?.learn(step);
  });
  const variations = completed ? variationsOf(session, explorer, last) : undefined;
  const deathbeds = [...(deadEnds?.keyItems.values() ?? []), route[route.length >> 1] ?? last].slice(-MOST_DEATHS);

  const probes: Record<keyof typeof SHARES, () => Promise<string | undefined>> = {
    async variations() {
      const variation = variations?.next().value;
      if (variation) await playVariation(session, variation, reached);
      return variation?.habit;
    },
    deadEnds: async () => ((await deadEnds?.examine()) ? 'lose the quest item' : undefined),
    async deaths() {
      const from = dying.isFinal || !dying.knowsHow ? undefined : deathbeds.shift();
      if (!from) return undefined;
      await session.checkpoints.returnTo(from);
      await dying.die();
      return 'die midway';
    },
  };
  const began = session.usage.actions;
  const spent = { variations: 0, deadEnds: 0, deaths: 0 };
  /** Makes one of the dear probes if one is due. They wait for a lull, since each throws away the explorer's place. */
  async function dearProbe(anyway: boolean): Promise<boolean> {
    for (const name of ['deadEnds', 'variations', 'deaths'] as const) {
      const start = session.usage.actions;
      const early = name === 'deaths' && start - began < session.budgets.actionsLeft / 3;
      if (!anyway && (early || spent[name] > (start - began) * SHARES[name])) continue;
      const habit = await probes[name]();
      if (habit === undefined) continue;
      spent[name] += session.usage.actions - start + 1;
      countProbe(session, habit, session.usage.actions - start);
      return true;
    }
    return false;
  }

  try {
    await dearProbe(false);
    for (;;) {
      const move = await explorer.next(() => dearProbe(false));
      if (!move && !(await dearProbe(true))) return;
    }
  } finally {
    explorer.stop();
    stop();
  }
}
