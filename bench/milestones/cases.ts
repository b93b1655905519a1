// Traces for the milestones benchmark. Each is labelled by how it was made, and never by what the checker says.
import type { Action, Observation } from 'gametask';
import { type Build, type ExampleGame, type ExampleTask, solve } from '../../examples/catalogue.ts';
import { seededRandom } from '../../packages/core/src/lib/random.ts';
import type { RecordedStep } from '../../packages/core/src/milestones/trace.ts';

export interface Case {
  kind: 'other seed' | 'optional states' | 'other path' | 'game bug' | 'agent slip' | 'false claim';
  name: string;
  steps: RecordedStep[];
  shouldPass: boolean;
  fault?: 'game' | 'agent';
}

type Game = ExampleGame<unknown>;
type Task = ExampleTask<unknown>;
type Policy = (observation: Observation<unknown>, step: number) => Action | undefined;

interface Played {
  steps: RecordedStep[];
  done: boolean;
}

const SEEDS = [2, 3, 4];
const POP_UPS = ['festival-notice', 'airlock-notice'];
const LONGEST = 80;

export function casesFor(game: Game, task: Task): Case[] {
  const cases: Case[] = [];
  const add = (kind: Case['kind'], name: string, { steps }: Played, fault?: Case['fault']): void => {
    cases.push({ kind, name, steps, shouldPass: !fault, fault });
  };
  const solver: Policy = (observation) => task.next(observation);
  const route = solve(game, task);
  const popUps = { updates: game.updates.map(({ name }) => name).filter((name) => POP_UPS.includes(name)) };

  for (const seed of SEEDS) {
    const random = seededRandom(seed);
    const pick = <T>(items: readonly T[]): T | undefined => items[Math.floor(random() * items.length)];
    // A game with no list of its own gets the moves of all its tasks, and refuses what makes no sense.
    const anyMove = (observation: Observation<unknown>): Action | undefined =>
      pick(observation.actions ?? game.tasks.flatMap((other) => solve(game, other)));
    const passing: [Case['kind'], Played][] = [
      ['other seed', playBy(game, task, solver, {}, seed)],
      [
        'optional states',
        playBy(game, task, (seen, step) => (step % 4 === 1 ? anyMove(seen) : solver(seen, step)), popUps, seed),
      ],
      ['other path', playBy(game, task, sideTrip(pick(game.tasks) ?? task, 2 * seed, solver), {}, seed)],
    ];
    for (const [kind, played] of passing) if (played.done) add(kind, `seed ${seed}`, played);

    const at = Math.floor(random() * route.length);
    const failing: [Case['kind'], string, Played][] = [
      ['agent slip', `skips step ${at + 1}`, playBy(game, task, (_, step) => route.toSpliced(at, 1)[step])],
      [
        'agent slip',
        `strays at step ${at + 1}`,
        playBy(game, task, (seen, step) => (step < at ? route[step] : step < at + 5 ? anyMove(seen) : undefined)),
      ],
      ['false claim', `stops ${seed - 1} short`, playBy(game, task, (_, step) => route.slice(0, 1 - seed)[step])],
    ];
    for (const [kind, name, played] of failing) if (!played.done) add(kind, name, played, 'agent');
  }

  // A faultless player on a faulty build: the bugs and regressions that keep it from the goal, or let it skip ahead.
  const builds: [string, Build][] = [
    ...game.bugs.map(({ name }): [string, Build] => [name, { bugs: [name] }]),
    ...game.regressions
      .filter((one) => one.task === task.name)
      .map(({ name }): [string, Build] => [name, { updates: [name] }]),
  ];
  for (const [name, build] of builds) {
    const played = playBy(game, task, (_, step) => route[step], build);
    if (!played.done) add('game bug', name, played, 'game');
  }
  for (const { name, repro } of game.bugs.filter(
    (bug) => bug.task === task.name && ['count', 'prerequisite'].includes(bug.kind),
  )) {
    const played = playBy(game, task, (seen, step) => repro[step] ?? solver(seen, step), { bugs: [name] });
    if (played.done && played.steps.length <= route.length) add('game bug', name, played, 'game');
  }
  return cases;
}

/** Three wins as a team might record them: the usual way, another seed, and one with a detour. None is a case above. */
export function recordingsFor(game: Game, task: Task): RecordedStep[][] {
  const solver: Policy = (observation) => task.next(observation);
  const detours = game.tasks
    .filter((other) => other !== task)
    .map((other) => playBy(game, task, sideTrip(other, 3, solver), {}, 12));
  const plays = [playBy(game, task, solver), playBy(game, task, solver, {}, 11), ...detours];
  return plays
    .filter(({ done }) => done)
    .slice(0, 3)
    .map(({ steps }) => steps);
}

/** Sets out on another task first. */
function sideTrip(other: Task, moves: number, then: Policy): Policy {
  return (observation, step) =>
    step < moves && !other.done(observation.state) ? other.next(observation) : then(observation, step);
}

function playBy(game: Game, task: Task, policy: Policy, build: Build = {}, seed = 1): Played {
  const engine = game.engine(build);
  let observation = engine.reset({ seed, setup: task.setup });
  const steps: RecordedStep[] = [structuredClone(observation)];
  while (!task.done(observation.state) && !observation.over && steps.length <= LONGEST) {
    const action = policy(observation, steps.length - 1);
    if (!action) break;
    let answer: Observation<unknown> | Promise<never>;
    try {
      answer = engine.act(action);
    } catch (error) {
      answer = { ...observation, errors: [String(error)], over: true };
    }
    observation = answer instanceof Promise ? { ...observation, errors: ['no answer'], over: true } : answer;
    steps.push({ ...structuredClone(observation), action });
  }
  return { steps, done: task.done(observation.state) };
}
