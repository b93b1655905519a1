export type Realm = Window & typeof globalThis;

/** The game's page and its same-origin iframes, which are played as one. */
export interface Frames {
  /** The page first. */
  all(): Realm[];
  /** Runs for the page at once, and for each frame before its own scripts. */
  prepare(setUp: (realm: Realm) => void): void;
  adopt(realm: Realm): void;
  /** Whatever the selector matches, in any of them. */
  find<Found extends Element>(selector: string): Found[];
}

export function pageFrames(): Frames {
  const setUps: ((realm: Realm) => void)[] = [];
  const adopted = new Set<Realm>();

  function isOpen(realm: Realm): boolean {
    try {
      return !realm.closed && realm.frameElement !== null;
    } catch {
      // It has gone to another origin.
      return false;
    }
  }

  function all(): Realm[] {
    for (const realm of adopted) if (!isOpen(realm)) adopted.delete(realm);
    return [window, ...adopted];
  }

  return {
    all,
    prepare(setUp) {
      setUps.push(setUp);
      setUp(window);
    },
    adopt(realm) {
      adopted.add(realm);
      for (const setUp of setUps) setUp(realm);
    },
    find: <Found extends Element>(selector: string) =>
      all().flatMap(({ document }) => [...document.querySelectorAll<Found>(selector)]),
  };
}
