import type { Action, Observation } from 'gametask';
import { noise, pick } from '../../examples/realm/engine/random.ts';
import type { RealmState } from '../../examples/realm/realm.ts';
import { tasks } from '../../examples/realm/tasks.ts';

/** An observation without the fields that come from the wall clock or the connection. */
export function steady({ state, ...rest }: Observation<RealmState>) {
  return { ...rest, state: { ...state, server: { tick: state.server.tick } } };
}

const KINDS = 'move talk choose attack gather interact craft buy sell use quickUse equip unequip drop turnIn abandon';
const WORDS = [
  'cull',
  'herbs',
  'chief',
  'potion',
  'key',
  'flare',
  'den',
  'captain',
  'accept',
  '__proto__',
  'toString',
  '',
];

/** Mixes the solver, which reaches the late game, with offered actions, repeats and nonsense. */
export function monkey(seed: number) {
  let draws = 0;
  let last: Action = { kind: 'wait' };
  const random = () => noise(seed, 999, draws++);
  const skill = 0.2 + 0.7 * random();
  const nonsense = (): Action => {
    const word = pick([...WORDS, null, 7], random());
    const kind = pick(
      [...KINDS.split(' '), 'deposit', 'withdraw', 'revive', 'dismiss', 'rest', 'constructor'],
      random(),
    );
    const amount = pick([-5, 0, 0.5, 3, 1e9], random());
    return { kind, to: word, option: word, target: word, item: word, object: word, quest: word, amount };
  };
  const agenda = tasks.map((task) => ({ task, turn: random() })).sort((a, b) => a.turn - b.turn);
  return (observation: Observation<RealmState>): Action => {
    const open = agenda.find(({ task }) => !task.done(observation.state));
    if (open && random() < skill) last = open.task.next(observation);
    else if (random() < 0.2) last = nonsense();
    else if (random() < 0.85) last = pick(observation.actions, random());
    return last;
  };
}
