// Swaps the 26 Latin letters with the first 26 Armenian ones, case for case. Doing it twice gives the original back.
import type { Action } from 'gametask';

const LATIN = 'abcdefghijklmnopqrstuvwxyz';
const ARMENIAN = 'աբգդեզէըթժիլխծկհձղճմյնշոչպ';
const FROM = LATIN + LATIN.toUpperCase() + ARMENIAN + ARMENIAN.toUpperCase();
const SWAPS = new Map([...FROM].map((letter, index) => [letter, FROM.charAt((index + FROM.length / 2) % FROM.length)]));
const LETTER = new RegExp(`[${FROM}]`, 'g');

/** Keys and names come up on every step, and would be most of a twin's cost. */
const LONGEST_CACHED = 24;
const cache = new Map<string, string>();

export function swapText(text: string): string {
  const swapped = cache.get(text) ?? text.replace(LETTER, (letter) => SWAPS.get(letter) ?? letter);
  if (text.length <= LONGEST_CACHED) cache.set(text, swapped);
  return swapped;
}

/** A copy with every key and string swapped. */
export function swapJson<T>(value: T): T {
  if (typeof value === 'string') return swapText(value) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(swapJson) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [swapText(key), swapJson(item)])) as T;
}

/** The key `kind` belongs to the contract, so it stays. */
export function swapAction({ kind, ...params }: Action): Action {
  return { kind: swapText(kind), ...swapJson(params) };
}

const views = new WeakMap<object, object>();

/** Reads as `swapJson(value)` would, but copies nothing and touches only the paths that are read through it. */
export function swappedView<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return swapJson(value);
  const view = views.get(value) ?? createView(value);
  views.set(value, view);
  return view as T;
}

function createView(source: object): object {
  const isList = Array.isArray(source);
  const swapKey = (key: string | symbol): string | symbol => (isList || typeof key === 'symbol' ? key : swapText(key));
  // A proxy may not contradict a frozen target, so its target is a blank, which also supplies the methods.
  return new Proxy(isList ? [] : {}, {
    get(blank, key) {
      const value = Reflect.get(source, swapKey(key));
      return value === undefined ? Reflect.get(blank, key) : swappedView(value);
    },
    has: (_, key) => Reflect.has(source, swapKey(key)),
    ownKeys: () => Reflect.ownKeys(source).map(swapKey),
    getOwnPropertyDescriptor(blank, key) {
      const own = Reflect.getOwnPropertyDescriptor(source, swapKey(key));
      const configurable = !Object.hasOwn(blank, key);
      return own && { value: swappedView(own.value), enumerable: own.enumerable, writable: true, configurable };
    },
    set: () => false,
  });
}
