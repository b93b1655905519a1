import type { Realm } from '../frames.ts';
import type { Point } from '../points.ts';
import type { Box, EngineObject, EngineView, Foreign, Terrain } from '../scene.ts';

export function phaserEngine(realm: Realm): () => EngineView | undefined {
  const SCENERY = /Layer$|^(?:ParticleEmitter|Graphics|TileSprite)/;
  let game: Foreign;
  let hero: Foreign;

  // Phaser tells no one of its game, and a bundle has no global for it. But a game binds its `boot` as it is made.
  const { prototype } = realm.Function;
  const { bind } = prototype;
  prototype.bind = function (this: Foreign, ...args: [Foreign]) {
    const [owner] = args;
    if (this?.name === 'boot' && owner?.boot === this && 'isBooted' in owner && owner.loop) game = owner;
    return bind.apply(this, args);
  };

  /** The middle of its hit area, as the scene's main camera shows it. */
  function placeOf(object: Foreign): Point {
    const area = object.input?.hitArea;
    const [x = 0, y = 0] = [area?.centerX ?? area?.x, area?.centerY ?? area?.y];
    const matrix = object.getWorldTransformMatrix();
    const world = area
      ? matrix.transformPoint(x - (object.displayOriginX ?? 0), y - (object.displayOriginY ?? 0))
      : { x: matrix.tx, y: matrix.ty };
    const { scrollFactorX = 1, scrollFactorY = 1 } = object.parentContainer ?? object;
    const { main } = object.scene.cameras;
    const shown = (at: number, size: number): number => (at - size / 2) * main.zoom + size / 2;
    return {
      x: (main.x + shown(world.x - main.scrollX * scrollFactorX, main.width)) / game.scale.width,
      y: (main.y + shown(world.y - main.scrollY * scrollFactorY, main.height)) / game.scale.height,
    };
  }

  /** A button is best called by what is written on it. */
  function kindOf(object: Foreign): string {
    const { input, text, texture, list = [], type } = object;
    const written = input && (text || list.find((child: Foreign) => child.text)?.text);
    const key = typeof text === 'string' ? undefined : texture?.key;
    return (
      written ||
      (key && !key.startsWith('__') ? key : list[0] ? kindOf(list[0]) : String(type || 'object').toLowerCase())
    );
  }

  function frameOf({ anims, frame }: Foreign): string | undefined {
    if (anims?.isPlaying) return anims.currentAnim.key;
    return frame && frame.name !== '__BASE' ? String(frame.name) : undefined;
  }

  /** An Arcade body has its sides, and a Matter body its bounds. */
  function boxOf({ left, top, right, bottom, bounds }: Foreign): Box {
    return bounds
      ? { left: bounds.min.x, top: bounds.min.y, right: bounds.max.x, bottom: bounds.max.y }
      : { left, top, right, bottom };
  }

  function bodyOf(object: Foreign): Box | undefined {
    const { scene, active, body } = object;
    return scene?.sys.isActive() && active && body && body.enable !== false ? boxOf(body) : undefined;
  }

  function collides({ x, y, scaleX, scaleY, layer }: Foreign, box: Box): boolean {
    const [width, height] = [layer.tileWidth * scaleX, layer.tileHeight * scaleY];
    for (let row = Math.floor((box.top - y) / height); row * height < box.bottom - y; row++)
      for (let column = Math.floor((box.left - x) / width); column * width < box.right - x; column++)
        if (layer.data[row]?.[column]?.collides) return true;
    return false;
  }

  function terrainOf(hero: Foreign): Terrain {
    const { sys, physics, matter } = hero.scene;
    const layers = sys.displayList.list.filter(({ layer }: Foreign) => layer?.data);
    const { gravity, allowGravity } = hero.body;
    const pull = matter?.world
      ? !hero.body.ignoreGravity && matter.world.engine.world.gravity.y
      : allowGravity && physics.world.gravity.y + gravity.y;
    const bodies: Foreign[] =
      matter?.world?.localWorld.bodies.filter(({ isStatic }: Foreign) => isStatic) ??
      physics.world.staticBodies.entries;
    const fixtures = bodies.filter(({ enable, isSensor }) => enable !== false && !isSensor).map(boxOf);
    return {
      hero: () => bodyOf(hero),
      falls: pull > 0,
      isWall: (box) => layers.some((layer: Foreign) => collides(layer, box)),
      isFixture: ({ left, top, right, bottom }) =>
        fixtures.some((box) => box.left < right && box.right > left && box.top < bottom && box.bottom > top),
    };
  }

  function collect(object: Foreign, names: Map<unknown, string>, inView: boolean, objects: EngineObject[]): void {
    const visible = inView && object.visible !== false && object.alpha !== 0;
    const input = object.input?.enabled ? object.input : undefined;
    const name = object.name ? String(object.name) : names.get(object);
    const text = typeof object.text === 'string' ? object.text : undefined;
    const isPart = object.parentContainer || SCENERY.test(object.type);
    if (object.getWorldTransformMatrix && (input || text !== undefined || object.body || object.name || !isPart)) {
      const { tx = object.x, ty = object.y } = object.parentContainer ? object.getWorldTransformMatrix() : {};
      const clicks = input && !(input.dropZone || input.draggable);
      objects.push({
        source: object,
        name,
        kind: kindOf(object),
        shown: {
          x: Math.round(tx),
          y: Math.round(ty),
          visible,
          text,
          frame: text === undefined ? frameOf(object) : undefined,
          clickable: clicks || undefined,
        },
        draggable: input?.draggable,
        takesDrops: input?.dropZone,
        place: () => placeOf(object),
        body: () => (object === hero || object.scene !== hero?.scene ? undefined : bodyOf(object)),
      });
    }
    for (const child of Array.isArray(object.list) ? object.list : []) collect(child, names, visible, objects);
  }

  return () => {
    if (!game?.isBooted) return undefined;
    const scenes: Foreign[] = game.scene.scenes.filter(({ sys }: Foreign) => sys.isActive() || sys.isPaused());
    const objects: EngineObject[] = [];
    const values = Object.entries(game.registry.list);
    for (const scene of scenes) {
      // `this.hero = ...` names an object, and no minifier changes it.
      const fields = Object.entries(scene);
      const names = new Map(fields.map(([key, value]) => [value, key]));
      const followed = scene.cameras.main?._follow;
      if (!names.has(followed)) names.set(followed, 'player');
      for (const object of scene.sys.displayList.list) collect(object, names, scene.sys.settings.visible, objects);
      values.push(...fields, ...Object.entries(scene.sys.data?.list ?? {}));
    }
    const followed = scenes.map(({ cameras }) => cameras.main?._follow);
    const named = objects.filter(({ name, kind }) => /^(?:player|hero)$/i.test(name ?? kind));
    hero = [...followed, ...named.map(({ source }) => source)].find((object) => object?.body);
    const plain = values.filter(([, value]) => /^(?:string|number|boolean)$/.test(typeof value));
    return {
      root: game,
      canvas: game.canvas,
      active: scenes.map(({ sys }) => sys.settings.key),
      data: Object.fromEntries(plain) as EngineView['data'],
      objects,
      terrain: () => hero && terrainOf(hero),
    };
  };
}
