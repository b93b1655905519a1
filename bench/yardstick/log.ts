// Play is logged once on the healthy build, and replayed on each faulty one up to the first answer that differs.
import { isDeepStrictEqual } from 'node:util';
import type { Action, Json, Observation } from 'gametask';
import type { Engine } from './entry.ts';

type Request =
  | { method: 'reset'; seed: number; setup?: Json }
  | { method: 'act'; action: Action }
  | { method: 'save' | 'load'; slot: number };

/** `engine` tells a player's connections apart, and `actions` counts those taken so far, this one included. */
type Call = Request & { engine: number; actions: number };

/** Calls with what the healthy build answers. */
export type Transcript = { call: Call; answer: string }[];

export class PlayLog {
  readonly calls: Call[] = [];
  actions = 0;
  private engines = 0;
  /** By the text of a save, where it was last made. */
  private readonly slots = new Map<string, number>();

  wrap(inner: Engine<unknown>): Engine<unknown> {
    const engine = this.engines++;
    const note = (request: Request): number => this.calls.push({ ...request, engine, actions: this.actions });
    const logged: Engine<unknown> = {
      reset: ({ seed, setup }) => {
        note({ method: 'reset', seed, setup: structuredClone(setup) });
        return inner.reset({ seed, setup });
      },
      act: (action) => {
        this.actions++;
        note({ method: 'act', action: structuredClone(action) });
        return inner.act(action);
      },
    };
    const { save, load } = inner;
    if (!save || !load) return logged;
    return {
      ...logged,
      save: () => {
        const saved = save.call(inner);
        this.slots.set(JSON.stringify(saved), this.calls.length);
        note({ method: 'save', slot: this.calls.length });
        return saved;
      },
      load: (saved) => {
        const slot = this.slots.get(JSON.stringify(saved));
        if (slot === undefined) throw new Error('A player loaded a save that the game never made');
        note({ method: 'load', slot });
        return load.call(inner, saved);
      },
    };
  }
}

class Replay {
  /** By engine, what it last showed. */
  readonly seen: (Observation<unknown> | undefined)[] = [];
  private readonly engines: Engine<unknown>[] = [];
  private readonly saves = new Map<number, string>();
  private readonly create: () => Engine<unknown>;

  constructor(create: () => Engine<unknown>) {
    this.create = create;
  }

  answer(call: Call): string {
    try {
      const engine = this.engines[call.engine] ?? this.create();
      this.engines[call.engine] = engine;
      if (call.method === 'save') {
        // What a save holds is hidden from players, so it is no answer.
        this.saves.set(call.slot, JSON.stringify(engine.save?.()));
        return '';
      }
      this.seen[call.engine] = this.send(engine, call);
      return JSON.stringify(this.seen[call.engine]);
    } catch (error) {
      return `crash: ${error}`;
    }
  }

  private send(engine: Engine<unknown>, call: Call): Observation<unknown> | undefined {
    if (call.method === 'act') return engine.act({ ...call.action });
    if (call.method === 'reset') return engine.reset({ seed: call.seed, setup: structuredClone(call.setup) });
    return engine.load?.(JSON.parse(this.saves.get(call.slot) as string));
  }
}

/** Leaves out the actions that were not on offer. They still count as spent. */
export function transcriptOf(log: PlayLog, healthy: () => Engine<unknown>): Transcript {
  const replay = new Replay(healthy);
  const transcript: Transcript = [];
  for (const call of log.calls) {
    const offers = replay.seen[call.engine]?.actions ?? [];
    if (call.method === 'act' && !offers.some((offer) => isDeepStrictEqual(offer, call.action))) continue;
    transcript.push({ call, answer: replay.answer(call) });
  }
  return transcript;
}

/** How many actions had been taken when a build first answers differently, or Infinity if it never does. */
export function triggeredAt(transcript: Transcript, build: () => Engine<unknown>): number {
  const replay = new Replay(build);
  return transcript.find(({ call, answer }) => replay.answer(call) !== answer)?.call.actions ?? Infinity;
}
