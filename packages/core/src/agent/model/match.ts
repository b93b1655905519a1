import type { Action } from '../../game/contract.ts';
import { canonical } from '../../game/hash.ts';
import type { Session } from '../../game/session.ts';
import { actionText, type Step } from '../../game/step.ts';
import { stemOf, tokensIn } from '../../perception/words.ts';
import { revealJson } from '../../report/secrets.ts';

/** Offered on a grid by the browser adapter, which takes any point of the screenshot. */
export const CLICK_AT = 'clickAt';

const FILLERS = new Set(['a', 'an', 'the', 'to', 'at', 'with', 'from', 'for', 'on']);

/**
 * The action on offer that a model's words mean, if they mean just one. This is all the validation that a model's
 * action needs, since nothing forbidden or infeasible is on offer. Among things of one name, `last` is kept to.
 */
export function actionMeant<State>(
  session: Session<State>,
  written: string,
  at: Step<State>,
  last?: Action,
): Action | undefined {
  const wanted = plain(revealJson(written));
  const offers = session.offered(at).map((action) => ({ action, label: plain(session.perception.label(action, at)) }));
  let fitting = offers.filter(({ action, label }) => label === wanted || plain(actionText(action)) === wanted);
  if (fitting.length === 0) {
    const click = clickMeant(wanted, offers);
    if (click) return session.allows(click, at) ? click : undefined;
    const words = wordsOf(revealJson(written));
    const fits = offers.map(({ action }) => fit(words, action, session.perception.label(action, at)));
    const best = fits.reduce((most, value) => Math.max(most, value), 0);
    fitting = offers.filter((_, index) => best > 0 && fits[index] === best);
    if (new Set(fitting.map(({ label }) => label)).size > 1) return undefined;
  }
  return (fitting.find(({ action }) => last && canonical(action) === canonical(last)) ?? fitting[0])?.action;
}

/** Above zero if the words are a part of the action's, or the action's with nothing of weight added. */
function fit(words: string[], action: Action, label: string): number {
  const own = wordsOf(label);
  const known = new Set([...own, ...wordsOf(`${actionText(action)} ${Object.keys(action).join(' ')}`)]);
  const meant = words.filter((word) => known.has(word) || !FILLERS.has(word));
  const numbers = (list: string[]): string => list.filter((word) => own.includes(word) && /\d/.test(word)).join();
  if (meant.length === 0 || !meant.every((word) => known.has(word)) || numbers(meant) !== numbers(own)) return 0;
  const share = own.filter((word) => meant.includes(word)).length / own.length;
  // A bare noun could be meant for an action that is not on offer yet, so half of the words must be there.
  return share >= 0.5 ? share : 0;
}

function clickMeant(wanted: string, offers: { action: Action }[]): Action | undefined {
  const [, x, y] = /^clickat\D+(\d{1,5})\D+(\d{1,5})\D*$/.exec(wanted) ?? [];
  const offered = y !== undefined && offers.some(({ action }) => action.kind === CLICK_AT);
  return offered ? { kind: CLICK_AT, x: Number(x), y: Number(y) } : undefined;
}

function plain(text: string): string {
  return text.replace(/\s+/g, ' ').trim().toLowerCase();
}

function wordsOf(text: string): string[] {
  // `tokensIn` drops signs, and "move -1" is not "move 1".
  const parts = text.split(/((?<!\w)-\d+)/);
  return parts.flatMap((part, index) =>
    index % 2 ? [part] : tokensIn(part).map((token) => (FILLERS.has(token) ? token : stemOf(token))),
  );
}
