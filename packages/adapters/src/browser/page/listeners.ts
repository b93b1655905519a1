import type { Frames, Realm } from './frames.ts';

/** What input the game listens for, and what it gets. */
export interface Listeners {
  /** A game that never hears a key go up cannot tell how long it was down. */
  hearsRelease(): boolean;
  /** Gives the focus to a frame that listens for keys, if the page itself does not. */
  focusKeys(): void;
  takesClicks(element: Element): boolean;
  takesDrops(element: Element): boolean;
  hearsEnd(animation: Animation): boolean;
  /** From now on, the game hears nothing of being closed or hidden. */
  hideUnload(): void;
  /** Hears real input, before the game does. */
  onInput?: (type: string) => void;
}

export function watchListeners(frames: Frames): Listeners {
  const INPUTS = ['pointerdown', 'pointermove', 'pointerup', 'dragover', 'drop', 'keydown', 'keyup', 'input'];
  const UNLOADS = ['beforeunload', 'pagehide', 'visibilitychange', 'unload', 'blur'];
  // Chromium files an `ontransitionend` attribute under the prefixed name.
  const END_HANDLERS = ['ontransitionend', 'onanimationend', 'onwebkittransitionend', 'onwebkitanimationend'] as const;
  let hearsEnds = false;
  let hidesUnload = false;
  const keyTypes = new WeakMap<Realm, Set<string>>();
  const clickTargets = new WeakSet<object>();
  const dropTargets = new WeakSet<object>();

  function hears(realm: Realm, type: 'keydown' | 'keyup'): boolean {
    const { document } = realm;
    const owners = [realm, document, ...document.querySelectorAll<HTMLElement>('body, canvas, :focus-within')];
    return !!keyTypes.get(realm)?.has(type) || owners.some((owner) => owner[`on${type}`]);
  }

  const listeners: Listeners = {
    hearsRelease: () => frames.all().some((realm) => hears(realm, 'keyup')),
    hideUnload() {
      hidesUnload = true;
    },
    focusKeys() {
      const realm = frames.all().find((one) => hears(one, 'keydown'));
      const frame = realm?.frameElement;
      if (frame && frame.ownerDocument.activeElement !== frame) realm.focus();
    },
    hearsEnd({ onfinish, effect }) {
      const target = (effect as KeyframeEffect | null)?.target;
      const owners = [target?.ownerDocument, target?.ownerDocument.defaultView] as (GlobalEventHandlers | undefined)[];
      for (let at = target; at; at = at.parentElement) owners.push(at as HTMLElement);
      return hearsEnds || !!onfinish || owners.some((owner) => END_HANDLERS.some((name) => owner?.[name]));
    },
    // React gives an empty `onclick` to each element with a handler.
    takesClicks: (element) => clickTargets.has(element) || !!(element as HTMLElement).onclick,
    takesDrops(element) {
      // React listens for everything at its root, and keeps the handlers among each element's props.
      const own = (prefix: string) => Object.entries(element).find(([key]) => key.startsWith(prefix))?.[1];
      if (dropTargets.has(element)) return !own('_reactListening');
      return !!((element as HTMLElement).ondrop ?? own('__reactProps')?.onDrop);
    },
  };

  frames.prepare((realm) => {
    for (const type of INPUTS)
      realm.addEventListener(type, (event) => event.isTrusted && listeners.onInput?.(type), true);
    for (const type of UNLOADS)
      realm.addEventListener(type, (event) => hidesUnload && event.stopImmediatePropagation(), true);
    const heard = new Set<string>();
    keyTypes.set(realm, heard);
    const { prototype } = realm.EventTarget;
    const add = prototype.addEventListener;
    prototype.addEventListener = function (...args) {
      const [type, , options] = args;
      if (type === 'keydown' || type === 'keyup') heard.add(type);
      hearsEnds ||= /^finish$|(?:animation|transition)end$/i.test(type);
      // Drag libraries capture clicks only to swallow the one that ends a drag.
      const captures = typeof options === 'object' ? options?.capture : options;
      if (type === 'click' && this && !captures) clickTargets.add(this);
      if (type === 'drop' && this) dropTargets.add(this);
      add.apply(this, args);
    };
  });
  return listeners;
}
