import type { Action } from '../../contract/game.ts';
import { actionText, type Step } from '../../contract/step.ts';
import { canonical } from '../../lib/hash.ts';
import { revealJson } from '../../lib/secrets.ts';
import { FILLERS } from '../../perception/english/answers.ts';
import { stemOf, tokensIn } from '../../perception/english/words.ts';
import type { Session } from '../../session/session.ts';
import { paramText, wordingOf, wordingWithIds } from './wording.ts';

/** Offered on a grid by the browser adapter, which takes any point of the screenshot. */
export const CLICK_AT = 'clickAt';

interface Offer {
  action: Action;
  meaning: Action;
}

const PARAM_NAME = /["']?(\w+)["']? ?[=:] ?/;
const ID_MARK = /#[^\s#]+/g;

/**
 * The action on offer that a model's words mean, if they mean just one. This is all the validation that a model's
 * action needs, since nothing forbidden or infeasible is on offer. Among things of one name, `last` is kept to, and
 * once that is gone another will do.
 */
export function actionMeant<State>(
  session: Session<State>,
  written: string,
  at: Step<State>,
  last?: Action,
): Action | undefined {
  const text = revealJson(written);
  const offers = session.offered(at).map((action) => ({ action, meaning: session.perception.meaning(action, at) }));
  let fitting = wordedAs(text, offers);
  if (fitting.length === 0 && last) fitting = wordedAs(text.replace(ID_MARK, ''), offers);
  if (fitting.length === 0) {
    const click = clickMeant(normalized(text), offers);
    if (click) return session.allows(click, at) ? click : undefined;
    fitting = bestFitting(text, offers);
  }
  return (fitting.find(({ action }) => last && canonical(action) === canonical(last)) ?? fitting[0])?.action;
}

function wordedAs(text: string, offers: Offer[]): Offer[] {
  const wanted = normalized(text);
  const worded = offers
    .filter(({ action }) => wanted.startsWith(normalized(action.kind)))
    .map((offer) => ({ offer, forms: formsOf(offer) }));
  const exactly = worded.filter(({ forms }) => forms.includes(text));
  const found =
    exactly.length > 0 ? exactly : worded.filter(({ forms }) => forms.some((form) => normalized(form) === wanted));
  return found.map(({ offer }) => offer);
}

function formsOf({ action, meaning }: Offer): string[] {
  const withIds = meaning === action ? [] : [actionText(action), wordingOf(action), wordingWithIds(action, meaning)];
  return [actionText(meaning), wordingOf(meaning), ...withIds];
}

/** The offers that fit best, unless they differ in meaning. */
function bestFitting(text: string, offers: Offer[]): Offer[] {
  const words = signedWords(text);
  const [head = '', ...rest] = text.split(PARAM_NAME);
  const named = new Map(rest.flatMap((name, index) => (index % 2 ? [] : [[name, signedWords(rest[index + 1] ?? '')]])));
  const kind = (named.get('kind') ?? signedWords(head)).join();
  named.delete('kind');
  const fits = offers.map((offer) => fitByName(kind, named, offer) ?? fitByWords(words, offer));
  const best = fits.reduce((most, value) => Math.max(most, value), 0);
  const fitting = offers.filter((_, index) => best > 0 && fits[index] === best);
  return new Set(fitting.map(({ meaning }) => canonical(meaning))).size > 1 ? [] : fitting;
}

/** For text that names every parameter, in any order. Undefined for other text. */
function fitByName(kind: string, named: Map<string, string[]>, { action, meaning }: Offer): number | undefined {
  const params = Object.keys(action).filter((param) => param !== 'kind');
  if (params.length === 0 || params.length !== named.size || !params.every((param) => named.has(param)))
    return undefined;
  const agrees = (param: string): boolean =>
    [action[param], meaning[param], `${meaning[param]} ${action[param]}`].some(
      (value) => signedWords(paramText(value)).join() === named.get(param)?.join(),
    );
  return kind === signedWords(action.kind).join() && params.every(agrees) ? 2 : 0;
}

/** Above zero if the words are a part of the action's, or the action's with nothing of weight added. */
function fitByWords(words: string[], { action, meaning }: Offer): number {
  const forms = [...new Set([meaning, action])].map((form) => signedWords(actionText(form)));
  const known = new Set([...forms.flat(), ...signedWords(Object.keys(action).join(' '))]);
  const meant = words.filter((word) => known.has(word) || !FILLERS.has(word));
  if (meant.length === 0 || !meant.every((word) => known.has(word))) return 0;
  const shares = forms.map((own) => {
    const numbers = (list: string[]): string => list.filter((word) => own.includes(word) && /\d/.test(word)).join();
    return numbers(meant) === numbers(own) ? own.filter((word) => meant.includes(word)).length / own.length : 0;
  });
  // A bare noun could be meant for an action that is not on offer yet, so half of the words must be there.
  return Math.max(...shares) >= 0.5 ? Math.max(...shares) : 0;
}

function clickMeant(wanted: string, offers: Offer[]): Action | undefined {
  const [, x, y] = /^clickat\D+(\d{1,5})\D+(\d{1,5})\D*$/.exec(wanted) ?? [];
  const offered = y !== undefined && offers.some(({ action }) => action.kind === CLICK_AT);
  return offered ? { kind: CLICK_AT, x: Number(x), y: Number(y) } : undefined;
}

function normalized(text: string): string {
  return text.replace(/\s+/g, ' ').trim().toLowerCase();
}

function signedWords(text: string): string[] {
  // `tokensIn` drops signs, and "move -1" is not "move 1".
  const parts = text.split(/((?<!\w)-\d+)/);
  return parts.flatMap((part, index) =>
    index % 2 ? [part] : tokensIn(part).map((token) => (FILLERS.has(token) ? token : stemOf(token))),
  );
}
