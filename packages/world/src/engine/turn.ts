import type { Action, Awaitable } from '@gametask/core/base';
import { askUser, callUser, TaskError } from '@gametask/core/base';
import type { Answer } from '@gametask/core/engine';
import type { Agent, Proposal, Scene, Types, WorldDefinition } from './definition.ts';
import type { Draft } from './draft.ts';
import { driftOf } from './drift.ts';
import { frozenCopy } from './edits.ts';
import type { Objection } from './entities.ts';
import type { Commit, TurnRecord } from './history.ts';
import type { Narrator } from './narrator.ts';
import { review } from './review.ts';

export interface Played<T extends Types> {
  draft: Draft<T>;
  record: TurnRecord;
}

type Heard = Answer<Proposal> | undefined;

const MAX_SLICE = 200;

/**
 * Plan, Diff and Validate for one action. It touches nothing: what it returns is for the caller to apply.
 * It is a promise only if an agent's answer was one.
 */
export function playTurn<T extends Types>(
  world: WorldDefinition<T>,
  narrator: Narrator | undefined,
  last: Pick<Commit, 'turn' | 'fired'>,
  base: Draft<T>,
  action: Action,
): Awaitable<Played<T>> {
  let draft = base;
  let answered = false;
  const record = blankRecord(action, last.fired);
  const agents = Object.entries(world.agents);
  const scene = (): Scene<T> => ({ state: draft.state, action, story: record.narration, turn: last.turn + 1 });
  const slice = (): string[] => sliceOf(world, draft, action);
  const modelOf = (agent: Agent<T>): Narrator | undefined => (agent.prompt ? narrator : undefined);
  const tell = (text: string): void => {
    record.narration = `${record.narration} ${text.trim()}`.trim();
  };

  function consider(by: string, model: boolean, { value, problem }: Answer<Proposal>): Objection[] | undefined {
    const result =
      problem === undefined
        ? review(world, draft, by, action, value as Proposal)
        : { objections: [{ check: 'malformed' as const, subject: 'the answer', message: problem }] };
    if (result.objections) {
      record.refused.push({ by, model, objections: result.objections });
      return result.objections;
    }
    const { narration, changes = [], declined } = value as Proposal;
    draft = result.draft;
    tell(narration);
    const edits = (declined ? [] : changes).map(({ op, path, value }) =>
      op === 'remove' ? { op, path } : { op, path, value: frozenCopy(value) },
    );
    if (edits.length > 0) record.accepted.push({ by, changes: edits });
    for (const drift of driftOf(world, value as Proposal, draft, result.proposed, slice))
      record.drift.push({ by, model, ...drift });
    return undefined;
  }

  function hear(by: string, agent: Agent<T>): Awaitable<Heard> {
    if (agent.when && !askUser(`agents "${by}" when`, () => agent.when?.(scene()))) return undefined;
    const model = modelOf(agent);
    if (model) return model.propose(world, agent, scene(), draft, slice());
    if (!agent.propose) throw new TaskError('settings', `the agent "${by}" has only a prompt, and no model is named`);
    return andThen(agent.propose(scene()), (value) => (value === undefined ? undefined : { value }));
  }

  function refuse(objections: Objection[] | undefined): Played<T> {
    // A refused narration tells of what did not happen, so the player never reads it.
    if (objections) tell(refusalOf(world, objections));
    return { draft, record: { ...record, rejected: true } };
  }

  function fireEvents(): Played<T> {
    for (const [by, event] of Object.entries(world.events ?? {})) {
      if (record.fired.includes(by) || !askUser(`events "${by}" when`, () => event.when(scene()))) continue;
      if (!consider(by, false, { value: event.propose(scene()) }) && event.once) record.fired.push(by);
    }
    return { draft, record };
  }

  function next(): Awaitable<Played<T>> {
    const [by, agent] = agents.shift() ?? [];
    if (by === undefined || !agent) return answered ? fireEvents() : refuse([]);
    return andThen(hear(by, agent), (answer) => {
      if (!answer) return next();
      const objections = consider(by, modelOf(agent) !== undefined, answer);
      if (!answered && (objections || answer.value?.declined)) return refuse(objections);
      answered = true;
      return next();
    });
  }

  return next();
}

/** Stays synchronous where it can, since a search plays very many turns. */
export function andThen<A, B>(value: Awaitable<A>, then: (value: A) => Awaitable<B>): Awaitable<B> {
  return value instanceof Promise ? value.then(then) : then(value);
}

export function blankRecord(action: Action, fired: readonly string[] = []): TurnRecord {
  return { action, narration: '', rejected: false, accepted: [], refused: [], drift: [], fired: [...fired] };
}

/** Ids are looked up word by word, so the cost does not depend on the size of the world. */
function sliceOf<T extends Types>(world: WorldDefinition<T>, draft: Draft<T>, action: Action): string[] {
  const words = JSON.stringify(Object.values(action)).match(/[\p{L}\p{M}\p{N}_-]+/gu) ?? [];
  const ids = [...words, ...words.map((word) => word.toLowerCase())];
  const mentioned = ids.flatMap((id) => Object.keys(world.types).map((type) => `${type}.${id}`));
  const chosen = callUser('slice', () => world.slice?.(draft.state, action)) ?? [];
  return [...new Set([...chosen, ...mentioned])].filter((ref) => draft.entity(ref) !== undefined).slice(0, MAX_SLICE);
}

function refusalOf<T extends Types>(world: WorldDefinition<T>, objections: Objection[]): string {
  const rule = objections.find(({ check }) => check === 'rule')?.subject;
  const told = callUser('refusal', () => world.refusal?.(rule));
  return told ?? `You try, but nothing comes of it${rule ? `: ${rule}` : ''}.`;
}
