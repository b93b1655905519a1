// A game's twin plays by the same rules, but no key, action, text, goal or document of it is English.
// What only benchmarks read, such as the names of games, tasks and bugs, stays as it is.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ActionTemplate, Game, GameDefinition, Json, Observation } from 'gametask';
import writeFileAtomic from 'write-file-atomic';
import type { Build, ExampleGame } from '../../examples/catalogue.ts';
import { swapAction, swapJson, swappedView, swapText } from './cipher.ts';
import type { Entry } from './entry.ts';

const DOCUMENTS = fileURLToPath(new URL('../../.cache/twins', import.meta.url));

type Goal = { goal: string; setup?: Json; done(state: unknown): boolean };

export function twinOf<Original extends Entry<unknown> & { design?: string }>(entry: Original): Original {
  return {
    ...entry,
    ...(entry.design && { design: twinDocument(entry.design) }),
    create: (bugs) => twinEngine(entry.create(bugs)),
    tasks: entry.tasks.map((task) => ({ ...twinGoal(task), solution: task.solution.map(swapAction) })),
    bugs: entry.bugs.map((bug) => ({ ...bug, repro: bug.repro.map(swapAction) })),
  };
}

export function twinOfExample(game: ExampleGame<unknown>): ExampleGame<unknown> {
  const engine = (build?: Build): ReturnType<typeof game.engine> => twinEngine(game.engine(build));
  return {
    ...game,
    engine,
    define: (build) => ({ ...twinDefinition(game.define(build)), connect: () => engine(build) }),
    tasks: game.tasks.map((task) => ({
      ...twinGoal(task),
      next: (observation) => swapAction(task.next(swapObservation(observation))),
    })),
    bugs: game.bugs.map((bug) => ({ ...bug, repro: bug.repro.map(swapAction) })),
  };
}

function twinGoal<Task extends Goal>(task: Task): Task {
  return { ...task, goal: swapText(task.goal), setup: swapJson(task.setup), done: (s) => task.done(swappedView(s)) };
}

function swapObservation({ state, text, actions, errors, ...flags }: Observation<unknown>): Observation<unknown> {
  return {
    ...flags,
    state: swapJson(state),
    ...(text !== undefined && { text: swapText(text) }),
    ...(actions && { actions: actions.map(swapAction) }),
    ...(errors && { errors: errors.map(swapText) }),
  };
}

/** Saves are opaque to players, so they pass through unchanged. */
export function twinEngine<Engine extends Game<unknown>>(engine: Engine): Engine {
  const { save, load } = engine;
  const twin: Game<unknown> = {
    reset: ({ seed, setup }) => swapAnswer(() => engine.reset({ seed, setup: swapJson(setup) })),
    act: (action) => swapAnswer(() => engine.act(swapAction(action))),
    ...(save && load && { save: save.bind(engine), load: (saved) => swapAnswer(() => load.call(engine, saved)) }),
  };
  return { ...engine, ...twin };
}

function swapAnswer(ask: () => ReturnType<Game<unknown>['act']>): ReturnType<Game<unknown>['act']> {
  try {
    const answer = ask();
    return answer instanceof Promise ? answer.then(swapObservation) : swapObservation(answer);
  } catch (error) {
    throw new Error(swapText(error instanceof Error ? error.message : String(error)));
  }
}

function twinDefinition(definition: GameDefinition<unknown>): Omit<GameDefinition<unknown>, 'connect'> {
  const { name, connect: _, source = '', docs = [], actions, always = {}, ...others } = definition;
  if (Object.keys(others).length > 0) throw new Error(`A twin cannot translate ${Object.keys(others).join(', ')}`);
  return {
    name: swapText(name),
    docs: docs.map((path) => twinDocument(resolve(dirname(source), path))),
    actions: actions?.map(twinTemplate),
    // The examples' rules are about the state alone.
    always: swapEntries(always, (rule) => (state, step) => rule(swappedView(state), step)),
  };
}

function twinTemplate(template: ActionTemplate<unknown>): ActionTemplate<unknown> {
  if (typeof template === 'string') return swapText(template);
  const { kind, params = {}, when, description } = template;
  return {
    kind: swapText(kind),
    params: swapEntries(params, (values) => {
      if (typeof values !== 'function') return swapJson(values);
      return (state, { text, nouns }) =>
        swapJson(values(swappedView(state), { text: swapText(text), nouns: swapJson(nouns) }));
    }),
    when: when && ((state, action) => when(swappedView(state), swapAction(action))),
    description: swapJson(description),
  };
}

function swapEntries<T>(record: Record<string, T>, twin: (value: T) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [swapText(key), twin(value)]));
}

/** Writes the translation, and returns its path. */
function twinDocument(path: string): string {
  const text = swapText(readFileSync(path, 'utf8'));
  const twin = join(DOCUMENTS, `${createHash('sha256').update(text).digest('hex').slice(0, 16)}.md`);
  mkdirSync(DOCUMENTS, { recursive: true });
  writeFileAtomic.sync(twin, text, { fsync: false });
  return twin;
}
