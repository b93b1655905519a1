import type { Action, Awaitable, Connect, Json, Observation, ResetOptions } from '@gametask/core/base';
import { TaskError } from '@gametask/core/base';
import { awaitUser } from './user-code.ts';

export interface InProcessOptions<Instance, State> {
  /** Makes a new game object, on each reset. */
  create(options: ResetOptions): Awaitable<Instance>;
  /** Return a string for what the player is told, or false for a refusal. A throw is the game's crash. */
  act(instance: Instance, action: Action): unknown;
  /** A throw here is a mistake in the definition, not a bug of the game. */
  observe(instance: Instance): Awaitable<Observation<State>>;
  save?(instance: Instance): Awaitable<Json>;
  /** Makes a new game object from what `save` returned. */
  load?(saved: Json): Awaitable<Instance>;
  dispose?(instance: Instance): unknown;
}

/** Plays a game's own object in this thread. Nothing can stop an endless loop here; `worker` can. */
export function inProcess<Instance, State>(options: InProcessOptions<Instance, State>): Connect<State> {
  return () => {
    const { save, load } = options;
    const missing = (['create', 'act', 'observe'] as const).find((name) => typeof options[name] !== 'function');
    if (missing) throw new TaskError('settings', `inProcess: ${missing} must be a function`);
    if (!save !== !load) throw new TaskError('settings', 'inProcess: give both save and load, or neither');

    let current: Instance | undefined;
    const observe = () => awaitUser('inProcess: observe', () => options.observe(current as Instance));

    async function close(): Promise<void> {
      const old = current;
      current = undefined;
      if (old !== undefined) await options.dispose?.(old);
    }

    async function replace(make: () => Awaitable<Instance>): Promise<Observation<State>> {
      await close();
      current = await make();
      return observe();
    }

    return {
      reset: (resetOptions) => replace(() => options.create(resetOptions)),
      async act(action) {
        const outcome = await options.act(current as Instance, action);
        if (outcome === false) return { ...(await observe()), rejected: true };
        return typeof outcome === 'string' ? { text: outcome, ...(await observe()) } : observe();
      },
      observe,
      ...(save && load && { save: () => save(current as Instance), load: (saved) => replace(() => load(saved)) }),
      close,
    };
  };
}
