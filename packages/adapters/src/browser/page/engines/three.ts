import type { EngineObject, EngineView, Foreign } from '../scene.ts';

/** three.js announces each renderer to its developer tools. It has no input, so a click is offered on whatever is named. */
export function threeEngine(realm: Foreign, keyed: boolean): () => EngineView | undefined {
  const SAME_FRAME_MS = 8;
  let shown: { scene: Foreign; camera: Foreign; canvas: HTMLCanvasElement; at: number } | undefined;

  realm.__THREE_DEVTOOLS__ = new EventTarget();
  realm.__THREE_DEVTOOLS__.addEventListener('observe', ({ detail: renderer }: Foreign) => {
    const { render, domElement: canvas } = renderer;
    if (!render || !canvas) return;
    renderer.render = function (scene: Foreign, camera: Foreign, ...rest: unknown[]) {
      const at = performance.now();
      // Of a frame's scenes, the fullest is the world. The others are overlays and effects.
      const isLesser = shown && at - shown.at < SAME_FRAME_MS && scene.children.length < shown.scene.children.length;
      if (scene.isScene && !isLesser) shown = { scene, camera, canvas, at };
      return render.call(this, scene, camera, ...rest);
    };
  });

  function collect(object: Foreign, inView: boolean, inNamed: boolean, objects: EngineObject[]): void {
    if (object.isBone || object.isLight) return;
    const visible = inView && object.visible;
    if (object.name || (!inNamed && (object.isMesh || object.isSprite))) {
      const position = object.getWorldPosition(object.position.clone());
      const [x, y, z] = position.toArray().map((value: number) => Math.round(value * 100) / 100 + 0);
      objects.push({
        source: object,
        name: object.name || undefined,
        kind: (object.geometry?.type.replace(/(?:Buffer)?Geometry$/, '') || object.type).toLowerCase(),
        shown: { x, y, z, visible, clickable: (object.name && !inNamed && !keyed && !object.isCamera) || undefined },
        place() {
          const seen = position.clone().project(shown?.camera);
          return seen.z > 1 ? { x: -1, y: -1 } : { x: (seen.x + 1) / 2, y: (1 - seen.y) / 2 };
        },
      });
    }
    for (const child of object.children) collect(child, visible, inNamed || !!object.name, objects);
  }

  return () => {
    if (!shown) return undefined;
    const objects: EngineObject[] = [];
    for (const child of shown.scene.children) collect(child, true, false, objects);
    return { root: shown.scene, canvas: shown.canvas, objects };
  };
}
