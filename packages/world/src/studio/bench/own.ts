import { resolve } from 'node:path';
import type { Action, GameDefinition, Json } from '@gametask/core/base';
import {
  askUser,
  canonical,
  importFile,
  messageOf,
  parseOrExplain,
  type Step,
  section,
  stepsTo,
  TaskError,
  userFunction,
} from '@gametask/core/base';
import type { Session } from '@gametask/core/engine';
import { createSession, resolveSettings } from '@gametask/core/engine';
import * as z from 'zod';
import { DIFFICULTIES, type Difficulty } from '../bugs/mutators.ts';
import { readJson } from '../files.ts';
import type { KnownBug, Subject } from './subject.ts';

/** An entry in a user's list of bugs. With neither `setup` nor `triggered`, a model's critic scores its reports. */
// biome-ignore lint/suspicious/noExplicitAny: a game over the wire has no type until its user writes one
export interface ListedBug<State = any> {
  id: string;
  description: string;
  difficulty?: Difficulty;
  /** The setup that switches this bug on. The game without it is the clean twin. */
  setup?: Json;
  /** Whether the bug has just acted. */
  triggered?(state: State, step: Step<State>): boolean;
}

const listSchema = z
  .array(
    section({
      id: z.string().min(1),
      description: z.string().min(1),
      difficulty: z.enum(DIFFICULTIES).default('medium'),
      setup: z.json().optional(),
      triggered: userFunction.optional(),
    }),
  )
  .min(1)
  .refine((bugs) => new Set(bugs.map(({ id }) => id)).size === bugs.length, 'two bugs have one id');

type Entry = ListedBug<unknown> & KnownBug;

async function readList(file: string): Promise<Entry[]> {
  if (file.endsWith('.json')) return parseOrExplain(listSchema, readJson(file), file) as Entry[];
  const exported = await importFile(resolve(file)).catch((cause: unknown) => {
    throw new TaskError('settings', `${file} does not load: ${messageOf(cause)}`, { cause });
  });
  return parseOrExplain(listSchema, exported.bugs ?? exported.default, `${file}: the export "bugs"`) as Entry[];
}

/** A user's own game: one subject for each bug that has a switch, and one for all that are always there. */
export async function ownSubjects(game: GameDefinition<unknown>, listFile: string): Promise<Subject[]> {
  const list = await readList(listFile);
  const standing = list.filter(({ setup }) => setup === undefined);
  const subjects = list
    .filter(({ setup }) => setup !== undefined)
    .map((bug): Subject => {
      const buggy = { ...game, name: `${game.name} with ${bug.id}`, setup: bug.setup };
      const trips = bug.triggered ? byPredicate(buggy, [bug]) : byDifference(buggy, game, bug.id);
      // A game with bugs of its own is no clean twin.
      return { game: buggy, twin: standing.length === 0 ? game : undefined, bugs: [known(bug)], trips };
    });
  if (standing.length === 0) return subjects;
  const trips = standing.every(({ triggered }) => triggered) ? byPredicate(game, standing) : undefined;
  return [...subjects, { game, bugs: standing.map(known), trips }];
}

const known = ({ id, description, difficulty }: Entry): KnownBug => ({ id, description, difficulty });

/** Plays a repro in a fresh game, and lets `read` have its steps, the reset first. */
async function replayed<T>(
  game: GameDefinition<unknown>,
  repro: Action[],
  read: (step: Step<unknown>, session: Session<unknown>) => T,
): Promise<T[]> {
  const session = createSession(game, await resolveSettings(game, {}, {}), {});
  try {
    const first = await session.reset();
    for (const action of repro) {
      if (session.current.fault || session.current.over) break;
      await session.step(action, { by: 'proof' });
    }
    return [first, ...stepsTo(session.current)].map((step) => read(step, session));
  } finally {
    await session.close();
  }
}

function byPredicate(game: GameDefinition<unknown>, bugs: Entry[]): Subject['trips'] {
  const acting = (step: Step<unknown>): string[] =>
    bugs
      .filter(({ id, triggered }) => askUser(`triggered of "${id}"`, () => triggered?.(step.state, step)))
      .map(({ id }) => id);
  return async (repro) => (await replayed(game, repro, acting)).slice(1);
}

/** The bug acts where its game first comes out unlike the twin, in something on which two plays of the twin agree. */
function byDifference(buggy: GameDefinition<unknown>, twin: GameDefinition<unknown>, id: string): Subject['trips'] {
  const facts = ({ changes, text, rejected, over, errors, fault, actions }: Step<unknown>): Map<string, string> =>
    new Map([
      ...Object.entries({ text, rejected, over, errors: errors.length, fault: fault?.kind, actions }).map(
        ([name, value]) => [`$${name}`, canonical(value)] as const,
      ),
      ...changes.map(({ path, after }) => [path, canonical(after)] as const),
    ]);
  return async (repro) => {
    const [played, one, other] = [
      await replayed(buggy, repro, facts),
      await replayed(twin, repro, facts),
      await replayed(twin, repro, facts),
    ];
    const at = played.findIndex((step, index) => {
      const [a, b] = [one[index], other[index]];
      return (
        index > 0 &&
        (!a || [...step.keys(), ...a.keys()].some((key) => a.get(key) === b?.get(key) && a.get(key) !== step.get(key)))
      );
    });
    return repro.map((_, index) => (index + 1 === at ? [id] : []));
  };
}
