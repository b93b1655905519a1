import type { Action } from '../../contract/game.ts';
import { actionText, type Step } from '../../contract/step.ts';
import { revealJson } from '../../lib/secrets.ts';
import { FILLERS } from '../../perception/english/answers.ts';
import { stemOf, tokensIn } from '../../perception/english/words.ts';
import { type ActionCatalog, paramText, wordingOf } from './action-catalog.ts';

/** Offered on a grid by the browser adapter, which takes any point of the screenshot. */
export const CLICK_AT = 'clickAt';

const NAMED_PARAM = /(\w+) ?= ?("(?:[^"\\]|\\.)*"|'[^']*'|\[(?:[^[\]]|\[[^\]]*\])*\]|\{[^}]*\}|[^\s,)]+)/g;
const POINT = /^clickat\D+(\d{1,5})\D+(\d{1,5})\D*$/i;

/**
 * The offers that a model's words may mean, in the game's order. A thing goes by its id or its name, a parameter that
 * is left out may be anything, and `*` is any kind.
 */
export function offersMeant<State>(
  catalog: ActionCatalog<State>,
  offers: readonly Action[],
  written: string,
  at: Step<State>,
): Action[] {
  const text = revealJson(written);
  for (const wording of [
    (offer: Action) => wordingOf(offer),
    (offer: Action) => catalog.wording(offer, at),
    actionText,
  ]) {
    const exact = offers.filter((offer) => text.startsWith(offer.kind) && text === wording(offer));
    if (exact.length > 0) return exact;
  }
  const [, x, y] = POINT.exec(text) ?? [];
  if (y && offers.some(({ kind }) => kind === CLICK_AT)) return [{ kind: CLICK_AT, x: Number(x), y: Number(y) }];

  const named = [...text.matchAll(NAMED_PARAM)].map(([, param = '', value = '']) => ({
    param,
    words: signedWords(value),
    isList: value.startsWith('['),
  }));
  const words = signedWords(text.replace(NAMED_PARAM, ' '));
  const kindOf = (kind: string): string[] => signedWords(kind);
  // The longest kind that the words begin with, on offer or not: "sell all" is no "sell" where there is a `sellAll`.
  const [kind] = [...new Set([...offers.map(({ kind }) => kind), ...catalog.kinds.keys()])]
    .filter((own) => !text.startsWith('*') && kindOf(own).length > 0)
    .filter((own) => kindOf(own).every((word, index) => word === words[index]))
    .sort((a, b) => kindOf(b).length - kindOf(a).length);
  if (kind === undefined && !text.startsWith('*')) {
    // A parser's one kind is easily left out, as is the second word of a kind such as `takeFuse`.
    const isMeant = ({ kind: own, ...params }: Action): boolean =>
      `${kindOf(own)},`.startsWith(`${words},`) ||
      ((words.length > 1 || offers.every((offer) => offer.kind === own)) &&
        `${Object.values(params).map(paramText).flatMap(signedWords)}` === `${words}`);
    return named.length === 0 ? offers.filter(isMeant) : [];
  }
  const loose = words.slice(kindOf(kind ?? '').length);
  const values = [...(catalog.kinds.get(kind ?? '')?.values() ?? [])].flatMap((own) => [...own.keys()]);
  const ofOthers = new Set(values.flatMap(signedWords));
  const spaced = ` ${text.toLowerCase().replace(/["=(),]/g, ' ')} `;

  const fitOf = (offer: Action): number => {
    if (kind !== undefined && offer.kind !== kind) return -1;
    const params = Object.keys(offer)
      .filter((param) => param !== 'kind')
      .map((param) => {
        const forms = [paramText(offer[param]), catalog.nameAt(offer, param, at) ?? []].flat();
        return { param, forms, words: forms.map(signedWords) };
      });
    let exact = 0;
    for (const given of named) {
      const own = params.find(({ param }) => param === given.param);
      if (!own) continue;
      // A list may be written in another order, but a longer one is another action.
      const isLonger = given.isList && own.words[0]?.length !== given.words.length;
      if (isLonger || !given.words.every((word) => own.words.flat().includes(word))) return -1;
      exact += Number(own.words.some((form) => `${form}` === `${given.words}`));
    }
    const free = params.filter(({ param }) => !named.some((given) => given.param === param));
    const known = new Set([
      ...kindOf(offer.kind),
      ...params.flatMap((own) => [...own.words.flat(), ...signedWords(own.param)]),
    ]);
    const extra = loose.filter((word) => !known.has(word) && !FILLERS.has(word));
    const covered = free.filter((own) => own.words.some((form) => form.every((word) => loose.includes(word))));
    // "accept Tusk Trouble" is `accept tusks`, but "buy great potion" is not `buy potion` where both are sold.
    const isOther = extra.some((word) => /\d/.test(word) || ofOthers.has(word));
    if (extra.length > 0 && (kind === undefined || covered.length < free.length || isOther)) return -1;
    const numbers = Object.values(offer).flatMap((value) => (typeof value === 'number' ? String(value) : []));
    const inOrder = loose.filter((word) => numbers.includes(word)).join(' ');
    if (inOrder && numbers.length > 1 && !` ${numbers.join(' ')} `.includes(` ${inOrder} `)) return -1;
    const whole = params.filter(({ forms }) => forms.some((form) => spaced.includes(` ${form.toLowerCase()} `)));
    return (loose.length - extra.length) * 100 + exact + (loose.length > 0 ? covered.length + whole.length : 0);
  };
  const fits = offers.map(fitOf);
  const best = fits.reduce((most, fit) => Math.max(most, fit), 0);
  return offers.filter((_, index) => fits[index] === best);
}

function signedWords(text: string): string[] {
  // `tokensIn` drops signs, and "move -1" is not "move 1".
  const parts = text.split(/((?<!\w)-\d+)/);
  return parts.flatMap((part, index) =>
    index % 2 ? [part] : tokensIn(part).map((token) => (FILLERS.has(token) ? token : stemOf(token))),
  );
}
