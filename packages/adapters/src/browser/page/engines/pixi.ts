import type { EngineObject, EngineView, Foreign } from '../scene.ts';

/** Version 8 announces itself to its developer tools. For those, a game on an earlier one sets `__PIXI_APP__`. */
export function pixiEngine(realm: Foreign): () => EngineView | undefined {
  const CLICKS = /^(?:click|tap|(?:pointer|mouse)(?:down|up|tap))$/;
  const announced: Foreign = {};
  realm.__PIXI_APP_INIT__ = ({ stage, renderer }: Foreign) => Object.assign(announced, { stage, renderer });
  realm.__PIXI_RENDERER_INIT__ = (renderer: Foreign) => Object.assign(announced, { renderer });

  function collect(object: Foreign, screen: Foreign, inView: boolean, objects: EngineObject[]): void {
    const visible = inView && object.visible && object.renderable && object.alpha > 0;
    const label = 'label' in object ? object.label : object.name;
    const name = label && !/^(?:Sprite|Graphics|TilingSprite|NineSliceSprite)$/.test(label) ? label : undefined;
    const text = typeof object.text === 'string' ? object.text : undefined;
    const events: string[] = object.interactive ? object.eventNames() : [];
    const clicks = object.interactive && (object.cursor === 'pointer' || events.some((type) => CLICKS.test(type)));
    const draggable =
      clicks && (/grab|move/.test(object.cursor) || events.some((type) => /(?:pointer|mouse)move$/.test(type)));
    const file = object.texture?.label ?? object.texture?.textureCacheIds?.[0];
    const picture = text === undefined && !/^(?:data:|blob:|EMPTY$)/.test(file) && file?.replace(/^.*\/|\.\w+$/g, '');
    if (object.parent && (name || picture || clicks || text !== undefined)) {
      const { x, y } = object.getGlobalPosition();
      const written = clicks && (text || object.children.find((child: Foreign) => child.text)?.text);
      objects.push({
        source: object,
        name,
        kind: written || picture || (text === undefined ? 'object' : 'text'),
        shown: { x: Math.round(x), y: Math.round(y), visible, text, clickable: clicks || undefined },
        draggable,
        place() {
          const box = object.getBounds();
          return { x: (box.x + box.width / 2) / screen.width, y: (box.y + box.height / 2) / screen.height };
        },
      });
    }
    for (const child of object.children ?? []) collect(child, screen, visible, objects);
  }

  return () => {
    const { renderer, stage = renderer?.lastObjectRendered } = realm.__PIXI_APP__ ?? announced;
    if (!renderer || !stage) return undefined;
    const objects: EngineObject[] = [];
    collect(stage, renderer.screen, true, objects);
    return { root: stage, canvas: renderer.canvas ?? renderer.view, objects };
  };
}
