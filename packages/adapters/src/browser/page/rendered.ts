import type { Rendered, ShownNumbers } from '@gametask/core/base';
import type { Frames, Realm } from './frames.ts';
import type { NumberReader } from './numbers.ts';
import type { SceneReader } from './scene.ts';

export interface PageRendered extends Pick<Rendered, 'numbers' | 'counts' | 'rolls' | 'echoes'> {
  /** The addresses of failed fetches whose answers the game has looked at. */
  checked: string[];
}

/** Reads the numbers that the page shows, and counts what it keeps alive and draws. It must wrap the virtual clock. */
export function watchRendering(
  { frames, scene }: { frames: Frames; scene: SceneReader },
  numbersIn: NumberReader,
  drawsName: string,
): (hasOwnState: boolean) => PageRendered {
  const MAX_TEXTS = 60;
  const MAX_LENGTH = 80;
  const loops = new Set<unknown>();
  const intervals = new Set<unknown>();
  const listeners = new Map<string, Set<unknown>>();
  const checked = new Set<string>();
  /** By canvas, the texts that were drawn since it was last wiped. */
  const painted = new WeakMap<object, Map<string, string>>();
  let draws = 0;
  let rolls = 0;
  let frame = { time: -1, began: 0 };
  let lightest = Number.POSITIVE_INFINITY;

  // biome-ignore lint/suspicious/noExplicitAny: it wraps methods of many types
  function tap(owner: any, methods: string[], hear: (self: any, args: any[], result: unknown) => unknown): void {
    for (const method of methods) {
      const original = owner?.[method];
      if (!original) continue;
      owner[method] = function (this: unknown, ...args: unknown[]) {
        const result = original.apply(this, args);
        hear(this, args, result);
        return result;
      };
    }
  }

  function watchLoops(realm: Realm): void {
    const requestFrame = realm.requestAnimationFrame;
    realm.requestAnimationFrame = (callback) => {
      const id = requestFrame((time) => {
        loops.delete(id);
        // A step's lightest frame leaves out a burst of sparks, and the drawing of a backdrop that is kept.
        if (time !== frame.time && draws > frame.began) lightest = Math.min(lightest, draws - frame.began);
        if (time !== frame.time) frame = { time, began: draws };
        callback(time);
      });
      loops.add(id);
      return id;
    };
    tap(realm, ['cancelAnimationFrame'], (_, [id]) => loops.delete(id));
    tap(realm, ['setInterval'], (_, __, id) => intervals.add(id));
    tap(realm, ['clearInterval', 'clearTimeout'], (_, [id]) => intervals.delete(id));
    for (const [name, target] of Object.entries({ window: realm, document: realm.document })) {
      const listenersOf = (type: string): Set<unknown> =>
        listeners.get(name + type) ?? (listeners.set(name + type, new Set()).get(name + type) as Set<unknown>);
      tap(target, ['addEventListener'], (_, [type, listener, options]) => {
        if (!options?.once && !options?.signal) listenersOf(type).add(listener);
      });
      tap(target, ['removeEventListener'], (_, [type, listener]) => listenersOf(type).delete(listener));
    }

    const { random } = realm.Math;
    realm.Math.random = () => {
      rolls++;
      return random();
    };
  }

  function watchCanvases(realm: Realm): void {
    const pen = realm.CanvasRenderingContext2D.prototype;
    tap(pen, ['drawImage', 'fill', 'stroke', 'fillRect', 'strokeRect', 'fillText', 'strokeText'], () => draws++);
    for (const { prototype } of [realm.WebGLRenderingContext, realm.WebGL2RenderingContext])
      tap(prototype, ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced'], () => draws++);
    tap(pen, ['fillText'], ({ canvas }, [text, x, y]) => {
      const texts = painted.get(canvas) ?? new Map();
      if (texts.size < MAX_TEXTS) painted.set(canvas, texts.set(`${Math.round(x)},${Math.round(y)}`, String(text)));
    });
    // Whatever is drawn over most of a canvas hides its texts.
    tap(pen, ['clearRect', 'fillRect', 'drawImage'], ({ canvas }, args) => {
      const { width, height } = args.length === 3 ? args[0] : { width: args.at(-2), height: args.at(-1) };
      if (width * height * 4 >= canvas.width * canvas.height) painted.delete(canvas);
    });
  }

  function watchAnswers({ Response }: Realm): void {
    const note = ({ url, status }: { url: string; status: number }): unknown => status >= 400 && checked.add(url);
    const statusOf = Object.getOwnPropertyDescriptor(Response.prototype, 'status')?.get as (this: Response) => number;
    const looked = (response: Response): unknown => note({ url: response.url, status: statusOf.call(response) });
    for (const name of ['ok', 'status']) {
      const { get } = Object.getOwnPropertyDescriptor(Response.prototype, name) as PropertyDescriptor;
      Object.defineProperty(Response.prototype, name, {
        get() {
          looked(this);
          return get?.call(this);
        },
      });
    }
    tap(Response.prototype, ['json'], looked);
  }

  for (const watch of [watchLoops, watchCanvases, watchAnswers]) frames.prepare(watch);

  function placeOf(element: Element): string {
    const { id, parentElement: parent, localName } = element;
    if (id || !parent) return `#${id}`;
    return `${placeOf(parent)}>${localName}${[...parent.children].indexOf(element)}`;
  }

  function read(place: string, text: string, label = '', names?: string): ShownNumbers[] {
    if (text.length > MAX_LENGTH) return [];
    const { numbers: values } = numbersIn(text, { language: document.documentElement.lang, isWhole: () => true });
    const isPlain = values.length > 0 && values.every(Number.isFinite);
    return isPlain ? [{ place, text: `${label} ${text}`.replace(/\s+/g, ' ').trim(), values, names }] : [];
  }

  function readElement(element: Element): ShownNumbers[] {
    if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return [];
    // A hot key's letter is an element of its own.
    const partOf = (node: Node): string => (node as Text).data ?? node.textContent?.match(/^\p{L}$/u)?.[0] ?? ' ';
    const text = [...element.childNodes].map(partOf).join('').trim();
    // A bare number has its label just before it.
    const beside = element.previousSibling?.textContent?.trim() || element.previousElementSibling?.textContent || '';
    const label = /\p{L}/u.test(text) || /\p{Nd}/u.test(beside) || beside.length > MAX_LENGTH ? '' : beside;
    const names = [element, element.parentElement ?? element].flatMap((named) =>
      ['id', 'class', 'data-testid', 'aria-label', 'title'].flatMap((name) => named.getAttribute(name) ?? []),
    );
    return read(placeOf(element), text, label, names.join(' ').slice(0, MAX_LENGTH));
  }

  return (hasOwnState) => {
    const sprites = scene.sprites();
    // A state that is only read off the page cannot disagree with it.
    const withNumbers = hasOwnState || sprites.length > 0;
    const worded = new Set<Element>();
    const numbered = new Set<Element>();
    const walkers = frames
      .all()
      .map(({ document }) => document.createTreeWalker(document.body ?? document, NodeFilter.SHOW_TEXT));
    for (const walker of walkers)
      while (walker.nextNode()) {
        const { data, parentElement } = walker.currentNode as Text;
        if (!parentElement || !/\S/.test(data)) continue;
        if (withNumbers && numbered.size < MAX_TEXTS && /\p{Nd}/u.test(data)) numbered.add(parentElement);
        for (let at: Element | null = parentElement; at && !worded.has(at); at = at.parentElement) worded.add(at);
      }
    const canvases = withNumbers ? frames.find<HTMLCanvasElement>('canvas') : [];
    const numbers = [
      ...[...numbered].flatMap(readElement),
      ...sprites.flatMap(({ id, name, shown }) => (shown.visible && shown.text ? read(id, shown.text, '', name) : [])),
      ...canvases
        .filter((canvas) => painted.has(canvas) && canvas.checkVisibility())
        .flatMap((canvas) =>
          [...(painted.get(canvas) ?? [])].flatMap(([at, text]) => read(placeOf(canvas) + at, text)),
        ),
    ];
    const counts = {
      'frame loops': loops.size,
      'repeating timers': intervals.size,
      'event listeners': [...listeners.values()].reduce((sum, { size }) => sum + size, 0),
      // A log of messages grows in any game.
      'elements without text': frames.find(':not(br)').length - worded.size,
      'objects in the scene': sprites.length,
      [drawsName]: Number.isFinite(lightest) ? lightest : 0,
    };
    lightest = Number.POSITIVE_INFINITY;
    return { numbers, counts, rolls, echoes: hasOwnState ? [] : ['lines', 'values', 'fields'], checked: [...checked] };
  };
}
