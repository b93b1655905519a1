import type { Frames, Realm } from './frames.ts';
import type { Point, Points } from './points.ts';

/** An object of a game engine's, whose types are not at hand. */
// biome-ignore lint/suspicious/noExplicitAny: see above
export type Foreign = any;

export interface SceneObject {
  /** In the game's own units. */
  x: number;
  y: number;
  z?: number;
  visible: boolean;
  text?: string;
  /** The animation that a Phaser sprite plays, or else the frame of its sheet. */
  frame?: string;
  clickable?: true;
}

/** What a Phaser, PixiJS or three.js game shows. */
export interface Scene {
  /** Phaser's running scenes. */
  active: string[];
  /** By name. Namesakes are numbered: `coin`, `coin 2`. */
  objects: Record<string, SceneObject>;
  /** The plain values that a Phaser game keeps in its scenes and its registry. */
  data: Record<string, string | number | boolean>;
  /** The Phaser game, the PixiJS stage or the three.js scene. It is no part of the state. */
  readonly root: Foreign;
}

/** In the game's own units. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** What the hero walks in. */
export interface Terrain {
  /** Undefined once it is gone. */
  hero(): Box | undefined;
  /** It is seen from the side, and has gravity. */
  falls: boolean;
  isWall(box: Box): boolean;
  /** A body that never moves is there. It may or may not be in the way. */
  isFixture(box: Box): boolean;
}

export interface EngineObject {
  source: object;
  /** The name that the game gave it. */
  name?: string;
  /** What to call it otherwise, such as its texture. */
  kind: string;
  shown: SceneObject;
  draggable?: boolean;
  takesDrops?: boolean;
  /** Where it is drawn, as shares of the canvas's width and height. */
  place(): Point;
  /** Where it is now, if it is something that the hero can meet. */
  body?(): Box | undefined;
}

export interface EngineView extends Partial<Pick<Scene, 'active' | 'data'>> {
  root: unknown;
  canvas: HTMLCanvasElement;
  objects: EngineObject[];
  terrain?(): Terrain | undefined;
}

/** Starts to look out for one engine in a window. The reader that it returns answers once a game has started there. */
export type Engine = (realm: Realm, keyed: boolean) => () => EngineView | undefined;

export interface Sprite extends EngineObject {
  /** Its name in the scene, which it keeps for life. */
  id: string;
  /** Undefined if it cannot be pointed at. */
  point(): Point | undefined;
}

export interface SceneReader {
  read(): Scene | undefined;
  sprites(): Sprite[];
  terrain(): Terrain | undefined;
}

export function pageScene(frames: Frames, points: Points, engines: Engine[], keyed: boolean): SceneReader {
  const MAX_OBJECTS = 300;
  const readers = new WeakMap<Realm, ReturnType<Engine>[]>();
  const ids = new WeakMap<object, string>();
  frames.prepare((realm) =>
    readers.set(
      realm,
      engines.map((engine) => engine(realm, keyed)),
    ),
  );

  /** An engine's objects may be half made, destroyed or of a version that is not known here. That is no fault of the game's. */
  function attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch {
      return undefined;
    }
  }

  function view(): EngineView | undefined {
    for (const read of frames.all().flatMap((realm) => readers.get(realm) ?? [])) {
      const found = attempt(read);
      if (found?.canvas?.isConnected) return found;
    }
    return undefined;
  }

  /** A new object takes the first number that is free, so a hero who is made anew has the old one's name. */
  function identify({ objects, canvas }: EngineView): Sprite[] {
    const rank = ({ name, shown }: EngineObject): number => Number(!(name || shown.text || shown.clickable));
    const kept =
      objects.length > MAX_OBJECTS ? objects.sort((a, b) => rank(a) - rank(b)).slice(0, MAX_OBJECTS) : objects;
    const owners = new Map(kept.map(({ source }) => [ids.get(source), source]));
    const counts = new Map<string, number>();
    return kept.map((object) => {
      let id = ids.get(object.source);
      const { name = '', kind } = object;
      const base = /\p{L}/u.test(name) ? name : `${kind} ${name}`.trim();
      while (id === undefined || owners.get(id) !== object.source) {
        const count = (counts.get(base) ?? 0) + 1;
        counts.set(base, count);
        id = count > 1 ? `${base} ${count}` : base;
        if (!owners.has(id)) owners.set(id, object.source);
      }
      ids.set(object.source, id);
      return {
        ...object,
        id,
        point: () => (object.shown.visible ? attempt(() => points.uncovered(canvas, object.place())) : undefined),
        body: () => attempt(() => object.body?.()),
      };
    });
  }

  return {
    terrain: () => attempt(() => view()?.terrain?.()),
    sprites() {
      const found = view();
      return found ? identify(found) : [];
    },
    read() {
      const found = view();
      if (!found) return undefined;
      const objects = Object.fromEntries(identify(found).map(({ id, shown }) => [id, shown]));
      const scene = { active: found.active ?? [], objects, data: found.data ?? {} };
      return Object.defineProperty(scene, 'root', { value: found.root }) as Scene;
    },
  };
}
