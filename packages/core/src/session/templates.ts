import type { ActionTemplate, Scene } from '../contract/definition.ts';
import type { Action, Json } from '../contract/game.ts';
import type { Step } from '../contract/step.ts';
import { Trail } from '../contract/trail.ts';
import { TaskError } from '../lib/errors.ts';
import { askUser, callUser } from '../lib/user-code.ts';
import type { Session } from './session.ts';

const MAX_EXPANSION = 100_000;
const EXPANDED = new Trail<Action[]>();

export function actionsOnOffer<State>({ game, perception }: Session<State>, step: Step<State>): readonly Action[] {
  if (step.actions) return step.actions;
  if (!game.actions) {
    throw new TaskError(
      'settings',
      `the observation lists no "actions", and "${game.name}" defines no action templates (actions)`,
    );
  }
  let actions = EXPANDED.at(step);
  if (!actions) {
    const scene = { text: step.text, nouns: perception.nouns(step) };
    actions = game.actions.flatMap((template) => expand(template, step.state, scene));
    EXPANDED.set(step, actions);
  }
  return actions;
}

export function expand<State>(template: ActionTemplate<State>, state: State, scene: Scene): Action[] {
  if (typeof template === 'string') return [{ kind: template }];
  const { kind, params = {}, when } = template;
  let actions: Action[] = [{ kind }];
  for (const [param, source] of Object.entries(params)) {
    const name = `actions "${kind}" params.${param}`;
    const values = typeof source === 'function' ? callUser(name, source, state, scene) : source;
    if (!Array.isArray(values)) throw new TaskError('predicate', `${name} must give a list of values`);
    if (values.length * actions.length > MAX_EXPANSION) {
      throw new TaskError('settings', `${name} makes more than ${MAX_EXPANSION} actions`);
    }
    actions = actions.flatMap((action) => [...new Set<Json>(values)].map((value) => ({ ...action, [param]: value })));
  }
  return when ? actions.filter((action) => askUser(`actions "${kind}" when`, when, state, action)) : actions;
}
