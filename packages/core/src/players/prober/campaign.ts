import { type Step, stepsTo } from '../../contract/step.ts';
import { hashText } from '../../lib/hash.ts';
import type { Attempt } from '../../session/attempt.ts';
import type { Goal } from '../../session/goal.ts';
import { reachedOffRoute } from '../../session/oracle-runner.ts';
import type { Session } from '../../session/session.ts';
import { conditionWords } from './conditions.ts';
import { DeadEnds } from './dead-ends.ts';
import { DeathProbe } from './death-probe.ts';
import { Explorer } from './explorer.ts';
import { ANOTHER_SEED, OtherSeeds } from './other-seeds.ts';
import { playVariation, variationsOf } from './route-probes.ts';
import type { ProbeTally } from './tally.ts';

/** A probe of many actions, which gives up the explorer's place. */
interface LongProbe {
  /** The most that it may have of the actions spent so far, beyond its first try. */
  share: number;
  spent: number;
  next(): { habit: string; play: () => Promise<unknown> } | undefined;
}

const WORTH_AN_ACTION = 0.004;
/** A task's own things come before the rest of the game. */
const ON_TOPIC = 1.5;
const MOST_DEATHS = 3;

/** Shares the budget in force between the long probes and the explorer, until nothing is left to try. */
export async function probeAround<State>(
  session: Session<State>,
  goal: Goal<State>,
  { last, completed }: Attempt<State>,
  tally: ProbeTally,
): Promise<void> {
  const reached = (step: Step<State>): boolean => reachedOffRoute(session, step);
  const route = stepsTo(last);
  const topics = new Set(
    conditionWords(`${goal.text} ${route.flatMap((step) => session.perception.effects(step).targets)}`),
  );
  const explorer = new Explorer(session, {
    tally,
    floor: WORTH_AN_ACTION,
    interestIn: (label) => (conditionWords(label).some((word) => topics.has(word)) ? ON_TOPIC : 1),
    // The tasks of one game should not all make the same probes.
    salt: hashText(goal.text) % 2 ** 30,
  });
  const dying = new DeathProbe(session);
  const deadEnds = completed ? new DeadEnds(session, goal, last, reached) : undefined;
  const seeds = new OtherSeeds(session);
  for (const step of route) explorer.novelty.conditions.watch(step);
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
  const deathbeds = [...(deadEnds?.sources() ?? []), route[route.length >> 1] ?? last].slice(-MOST_DEATHS);
  const began = session.usage.actions;

  const probes: LongProbe[] = [
    {
      share: 0.1,
      // It waits until play has shown what can be had twice.
      spent: session.budgets.actionsLeft * 0.01,
      next: () => (deadEnds?.hasLoss ? { habit: 'lose the quest item', play: () => deadEnds.examine() } : undefined),
    },
    {
      share: 0.15,
      spent: 0,
      next() {
        const variation = variations?.next().value;
        return variation && { habit: variation.habit, play: () => playVariation(session, variation, reached) };
      },
    },
    {
      share: 0.05,
      spent: 1,
      next: () => (completed && seeds.matter ? { habit: ANOTHER_SEED, play: () => seeds.play(last) } : undefined),
    },
    {
      share: 0.08,
      // It waits until play has shown what hurts most.
      spent: session.budgets.actionsLeft * 0.02,
      next() {
        const from = dying.isFinal || !dying.knowsHow ? undefined : deathbeds.shift();
        return from && { habit: 'die midway', play: () => dying.dieFrom(from) };
      },
    },
  ];

  /** Runs a long probe if its share of the budget allows, or with `anyway`, if there is one. */
  async function runLongProbe(anyway: boolean): Promise<boolean> {
    const start = session.usage.actions;
    for (const probe of probes) {
      const next = anyway || probe.spent <= (start - began) * probe.share ? probe.next() : undefined;
      if (!next) continue;
      await tally.count(next.habit, session.usage, next.play);
      probe.spent += session.usage.actions - start + 1;
      return true;
    }
    return false;
  }

  try {
    await runLongProbe(false);
    while ((await explorer.next(() => runLongProbe(false))) || (await runLongProbe(true)));
  } finally {
    explorer.stop();
    stop();
  }
}
