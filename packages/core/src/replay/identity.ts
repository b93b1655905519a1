import type { Action, Json } from '../contract/game.ts';
import type { Step } from '../contract/step.ts';
import { holds, isRecord, type Key } from '../lib/paths.ts';
import { ID_KEYS } from '../perception/english/keys.ts';
import { entityIn, isGeneratedId, nameOf, pointsAtEntity } from '../perception/meaning.ts';
import { offersAt, sameAction } from '../session/offers.ts';
import type { Session } from '../session/session.ts';
import { aimOf, type RouteStep } from './route.ts';

/** `rat` for `rat-7f`. */
function idPrefixOf(id: Key): string | undefined {
  return /^([a-z]{3,})[-_:#][\w-]+$/.exec(String(id))?.[1];
}

/** All that has an id, with its name, its stem or the name of its list. With `only`, others may be left out. */
function thingsIn(state: unknown, only?: Key): Map<Key, string> {
  const things = new Map<Key, string>();
  const visit = (value: Json | undefined, holder: string, storedAs?: string): void => {
    if (Array.isArray(value)) {
      for (const item of value) if (only === undefined || holds(item, only)) visit(item, storedAs ?? holder);
    } else if (isRecord(value)) {
      const id = ([...ID_KEYS, 'item'].map((key) => value[key]).find((own) => own !== undefined) ?? storedAs) as
        | Key
        | undefined;
      if (id !== undefined && !things.has(id))
        things.set(id, nameOf(value) ?? idPrefixOf(id) ?? (holder || (storedAs ?? 'thing')));
      for (const key in value) visit(value[key], storedAs ?? holder, key);
    }
  };
  visit(state as Json, '');
  return things;
}

function thingNamed(id: Json | undefined, state: unknown): string | undefined {
  if (typeof id !== 'string' && typeof id !== 'number') return undefined;
  const entity = entityIn(state, id);
  if (entity) return nameOf(entity);
  return thingsIn(state, id).get(id);
}

/** What a value stands for, if it is an id. */
export function nameBehind(value: Json | undefined, state: unknown): string | undefined {
  const name = thingNamed(value, state);
  if (name !== undefined || typeof value !== 'string') return name;
  return idPrefixOf(value) ?? (/^[\w-]{6,}$/.test(value) && isGeneratedId(value, state) ? 'id' : undefined);
}

/** What an action's ids point to, and which of several such things it picked. */
export function identify<State>(
  session: Session<State>,
  action: Action,
  at: Step<State>,
  unlisted = false,
): Pick<RouteStep, 'means' | 'mayMean' | 'nth'> {
  const found: Pick<RouteStep, 'means' | 'mayMean'> = {};
  for (const [param, value] of Object.entries(action)) {
    const name = param === 'kind' ? undefined : nameBehind(value, at.state);
    if (name === undefined || name === value) continue;
    const how =
      pointsAtEntity(param, value, at.state) && thingNamed(value, at.state) !== undefined ? 'means' : 'mayMean';
    found[how] = { ...found[how], [param]: name };
  }
  if (!found.means && !found.mayMean) return {};
  const nth = actionsMeant(session, { do: action, ...found, unlisted }, at).findIndex((other) =>
    sameAction(other, action),
  );
  return { ...found, nth: nth > 0 ? nth : undefined };
}

/** Whether an action does what a step did, whatever ids are now in use. */
export function isMeant<State>(step: RouteStep, action: Action, at: Step<State>): boolean {
  if (action.kind !== step.do.kind) return false;
  const params = Object.keys({ ...step.means, ...step.mayMean });
  const names = params.map((param) => [param, nameBehind(action[param], at.state) ?? action[param]]);
  return sameAction({ ...action, ...Object.fromEntries(names) }, aimOf(step));
}

/** The actions that now do what a step did: those on offer, or else one for each thing of that name in the state. */
export function actionsMeant<State>(session: Session<State>, step: RouteStep, at: Step<State>): Action[] {
  const offers = step.unlisted ? undefined : offersAt(session, at);
  if (offers) return offers.filter((offer) => isMeant(step, offer, at));
  const choices = Object.entries({ ...step.means, ...step.mayMean }).map(([param, name]) => ({
    param,
    ids: [...thingsIn(at.state)].flatMap(([id, own]) => (own === name ? id : [])),
  }));
  const [first, ...others] = choices.filter(({ ids }) => ids.length > 0);
  const rest = Object.fromEntries(others.map(({ param, ids }) => [param, ids[0]]));
  return (first?.ids ?? []).map((id) => ({ ...step.do, ...rest, [first?.param as string]: id }) as Action);
}

export function isInState<State>({ means, mayMean }: RouteStep, action: Action, at: Step<State>): boolean {
  return Object.keys({ ...means, ...mayMean }).every((param) => thingNamed(action[param], at.state) !== undefined);
}
