import { isTaskError, messageOf, TaskError } from './errors.ts';
import { ReadOnlyViews } from './read-only.ts';

/**
 * Runs a function that the user wrote, so that its throw is reported under its name.
 * States are frozen, so one that writes to its arguments throws, and is run again on views that tell how it wrote.
 */
export function callUser<Args extends unknown[], T>(name: string, call: (...args: Args) => T, ...args: Args): T {
  try {
    try {
      return call(...args);
    } catch (error) {
      if (!(error instanceof TypeError) || args.length === 0) throw error;
      const views = new ReadOnlyViews(name);
      return call(...(args.map((value) => views.of(value, '')) as Args));
    }
  } catch (cause) {
    if (isTaskError(cause)) throw cause;
    throw new TaskError('predicate', `${name} threw: ${messageOf(cause)}`, { cause });
  }
}

type Predicate<Args extends unknown[]> = (...args: Args) => unknown;

/** For a yes or no that gives no verdict, such as a `when`. Any truthy value is a yes, except a promise. */
export function askUser<Args extends unknown[]>(name: string, predicate: Predicate<Args>, ...args: Args): boolean {
  return ask(name, callUser(name, predicate, ...args), () => true);
}

/** For `done` and the like. A count, a match or an item that was found is a yes; a text or a list always would be. */
export function askGoal<Args extends unknown[]>(name: string, predicate: Predicate<Args>, ...args: Args): boolean {
  const isYes = (answer: unknown): boolean => (typeof answer === 'number' ? answer > 0 : isFound(answer));
  return ask(name, callUser(name, predicate, ...args), isYes);
}

/** For a rule, where a text, a number or an object of its own making may as well be its complaint. */
export function askRule<Args extends unknown[]>(name: string, predicate: Predicate<Args>, ...args: Args): boolean {
  const answer = callUser(name, predicate, ...args);
  if (answer === '') throw notBoolean(name, answer);
  return ask(name, answer, isFound);
}

function ask(name: string, answer: unknown, isYes: (truthy: unknown) => boolean): boolean {
  if (answer === true || !answer) return answer === true;
  if (isThenable(answer)) answer.then(undefined, () => {});
  else if (isYes(answer)) return true;
  throw notBoolean(name, answer);
}

/** What `match` gives, or `find` on a list of the state. */
function isFound(answer: unknown): boolean {
  return Array.isArray(answer) ? 'index' in answer : typeof answer === 'object' && Object.isFrozen(answer);
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown>).then === 'function';
}

function notBoolean(name: string, answer: unknown): TaskError {
  return new TaskError('predicate', `${name} returned ${described(answer)}; it must return true or false`);
}

function described(answer: unknown): string {
  if (typeof answer === 'string') return `the text "${answer}"`;
  if (isThenable(answer)) return 'a promise';
  if (typeof answer === 'function') return 'a function';
  if (typeof answer === 'object') return Array.isArray(answer) ? 'a list' : 'an object';
  return String(answer);
}
