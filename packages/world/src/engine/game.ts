import type { Game, GameDefinition, Json, Observation, Oracle } from '@gametask/core/base';
import { TaskError } from '@gametask/core/base';
import * as z from 'zod';
import { defineWorld, type Types, type WorldDefinition, type WorldState } from './definition.ts';
import type { TurnRecord } from './history.ts';
import { advance, begin, type Moment, restore } from './moment.ts';
import { type ModelOptions, Narrator } from './narrator.ts';
import { andThen } from './turn.ts';

/** What a test sees: the entities, and what was wrong with the last turn. */
export type TestedState<T extends Types> = WorldState<T> & { audit: Pick<TurnRecord, 'refused' | 'drift'> };

export interface WorldGameOptions extends ModelOptions {
  /** Makes every finding about a model's proposals confirmed, so that it fails the test. */
  strict?: boolean;
}

export const CALLS_IN_TESTS = 500;

/** A model does not repeat itself and is slow, and probes would spend its calls. */
export const WITH_A_MODEL = { reset: 'fresh', actionTimeout: 600_000, explore: 0, mute: ['slow'] } satisfies Partial<
  GameDefinition<unknown>
>;

/** A world as a game, for `defineGame`. Each connection plays in memory, so no stored world is touched. */
export function worldGame<T extends Types>(
  definition: WorldDefinition<T>,
  options: WorldGameOptions = {},
): GameDefinition<TestedState<T>> {
  defineWorld(definition);
  if (Object.hasOwn(definition.types, 'audit')) {
    throw new TaskError('settings', 'a type may not be named "audit": tests find the last turn\'s faults there');
  }
  // Shared by all connections, so that returns and proofs get the same answers and cost no calls.
  const narrator = Narrator.from(
    { modelCalls: CALLS_IN_TESTS, ...options },
    { strict: z.boolean().optional() },
    'worldGame',
  );
  return {
    name: definition.name,
    connect: () => gameOf(definition, narrator),
    oracles: [auditOracle(options.strict ?? false)],
    profile: { hide: ['audit'], noise: ['audit'] },
    ...(narrator && WITH_A_MODEL),
  };
}

function gameOf<T extends Types>(world: WorldDefinition<T>, narrator: Narrator | undefined): Game<TestedState<T>> {
  let now: Moment<T>;
  const goTo = (moment: Moment<T>): Observation<TestedState<T>> => {
    now = moment;
    const { state, narration, rejected, refused, drift } = moment;
    return {
      state: { ...state, audit: { refused, drift } },
      text: narration || world.describe?.(state),
      actions: world.actions?.(state),
      over: world.over?.(state),
      rejected,
    };
  };
  return {
    reset: (options) => goTo(begin(world, options)),
    act: (action) => andThen(advance(world, now, action, narrator), goTo),
    save: () => now as unknown as Json,
    load: (saved) => goTo(restore(world, saved)),
  };
}

function auditOracle<T extends Types>(strict: boolean): Oracle<TestedState<T>> {
  const status = (stated: boolean): 'confirmed' | 'suspected' => (strict || stated ? 'confirmed' : 'suspected');
  return {
    name: 'world',
    watch: () => (step, report) => {
      if (step.passive || step.fault) return;
      for (const { by, model, objections } of step.state.audit.refused) {
        for (const { check, subject, message } of objections) {
          // Code may leave it to the rules to say no.
          if (!model && check === 'rule') continue;
          const title = `a proposal by ${by} was refused (${check}): ${subject}`;
          report({ kind: 'proposal', status: status(!model), title, observed: message });
        }
      }
      for (const { by, model, check, subject, message } of step.state.audit.drift) {
        const title = `the narration by ${by} drifted from the state: ${subject}`;
        report({
          kind: 'drift',
          status: status(check === 'stated' || (check === 'claim' && !model)),
          title,
          expected: message,
          observed: step.text,
        });
      }
    },
  };
}
