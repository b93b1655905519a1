import type { Json, Observation } from 'gametask';
import type { Build, Engine } from '../../catalogue.ts';
import { engineering } from './engineering.ts';
import { exploring, survey } from './exploring.ts';
import { trading } from './trading.ts';
import { type Command, HANG, refuse, type Turn } from './turn.ts';
import { createWorld, DEPOSIT_SIZE, entry, moduleOf, type StationState, type World } from './world.ts';

const COMMANDS: Record<string, Command> = { ...exploring, ...engineering, ...trading };
const DRIFT_CYCLES = 50;

function breathCost({ crew, systems }: StationState): number {
  if (crew.module === 'hull') return 6;
  return systems.scrubber?.faults ? 2 : 1;
}

function passCycle(state: StationState): void {
  const { crew } = state;
  state.cycle += 1;
  crew.o2.level = Math.max(0, crew.o2.level - breathCost(state));
  crew.alive = crew.o2.level > 0;
  if (state.cycle % DRIFT_CYCLES !== 0) return;
  for (const { deposits } of Object.values(state.modules)) {
    for (const [material, left] of Object.entries(deposits)) deposits[material] = Math.min(DEPOSIT_SIZE, left + 1);
  }
}

function copy<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

export function createStation({ bugs = [], updates = [], saves = false }: Build = {}): Engine<StationState> {
  const switchedOn = new Set([...bugs, ...updates]);
  const triggered = new Set<string>();
  let world = createWorld(1, switchedOn);

  const observe = (text: string): Observation<StationState> => ({
    state: copy(world.state),
    text,
    over: !world.state.crew.alive,
  });

  const engine: Engine<StationState> = {
    reset({ seed }) {
      world = createWorld(seed, switchedOn);
      triggered.clear();
      return observe(`You dock at the derelict station Kestrel. ${survey(world)}`);
    },
    act(action) {
      const { state } = world;
      const errors: string[] = [];
      const turn: Turn = {
        world,
        state,
        here: moduleOf(state),
        cargo: state.crew.cargo,
        fault(name) {
          if (switchedOn.has(name)) triggered.add(name);
          return switchedOn.has(name);
        },
        logError: (message) => errors.push(message),
      };
      let command = entry(COMMANDS, action.kind) ?? (() => refuse('You cannot do that.'));
      if (state.notice !== null && action.kind !== 'acknowledge') command = () => refuse(String(state.notice));
      if (!state.crew.alive) command = () => refuse('You have suffocated.');

      const outcome = command(turn, action);
      if (outcome === HANG) return new Promise<never>(() => {});
      if (typeof outcome !== 'string') return { ...observe(outcome.refused), rejected: true, errors };
      passCycle(state);
      return { ...observe(state.crew.alive ? outcome : `${outcome} Your oxygen runs out, and you die.`), errors };
    },
    triggered: () => [...triggered],
  };
  if (saves) {
    engine.save = () => copy(world) as unknown as Json;
    engine.load = (saved) => {
      world = copy(saved) as unknown as World;
      return observe(survey(world));
    };
  }
  return engine;
}
