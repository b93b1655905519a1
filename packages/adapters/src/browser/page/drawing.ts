import type { Frames } from './frames.ts';
import type { Paint, Paints, PaintTracker } from './paints.ts';

export interface Drawing {
  /** Turning it off draws what has been put off. */
  skip(on: boolean): void;
  /** Makes every canvas show its current frame. */
  flush(): void;
}

/**
 * Puts off WebGL's drawing, which without a GPU costs far more than the game. From the first draw on, calls are queued.
 * They run two frames later, without the draws that have been painted over by then, or as soon as anything looks at
 * the picture or asks the context a question.
 */
export function deferDrawing(frames: Frames, paints: Paints, time: () => number): Drawing {
  const MOST_CALLS = 50_000;
  // A compiled game passes its whole heap, with an offset.
  const MOST_BYTES = 1 << 20;
  // Some engines ask for a program's locations in each frame. Those change only as it is linked, which never waits.
  const NEEDS_NO_QUEUE =
    /^(?:create|isContextLost|get(?:Error|(?:Supported)?Extension|ContextAttributes|ShaderPrecision|\w+Location))/;
  const ANSWERS = /^(?:get|is|check|read|client|fence|finish|link|make|lose|restore|drawingBuffer)/;

  // biome-ignore lint/suspicious/noExplicitAny: it wraps methods of many types
  type Any = any;
  interface Call {
    run?: (...args: unknown[]) => unknown;
    self?: unknown;
    args: unknown[];
    paint?: Paint;
    frame: number;
  }
  interface Surface {
    gl: WebGL2RenderingContext;
    tracker: PaintTracker;
    queue: Call[];
    /** The picture is kept from one frame to the next. */
    preserved: boolean;
    /** Its draws have effects besides the picture, or the picture is always being read. */
    eager?: boolean;
    frame: number;
    /** When it was last painted, and when its screen was. */
    paintedAt?: number;
    wipedAt?: number;
    /** The last frames in which a paint to the screen was asked for, and in which one was run. */
    begun?: number;
    shown?: number;
  }

  /** By context, extension and canvas. */
  const surfaces = new WeakMap<object, Surface>();
  const pending = new Set<Surface>();
  const wrapped = new WeakSet<object>();
  let skipping = false;

  function runQueue(surface: Surface | undefined, beforeFrame = Number.POSITIVE_INFINITY): void {
    if (!surface || !pending.delete(surface)) return;
    const calls = paints.withoutHidden(surface.queue);
    surface.queue = calls.filter(({ frame }) => frame >= beforeFrame);
    if (surface.queue.length > 0) pending.add(surface);
    for (const { run, self, args, paint, frame } of calls) {
      if (frame >= beforeFrame) break;
      run?.apply(self, args);
      if (paint?.onScreen) surface.shown = frame;
    }
  }

  /** Replaces each argument by one that the game cannot change later. False if there is none. */
  function keep(args: Any[]): boolean {
    for (let index = 0; index < args.length; index++) {
      const value = args[index];
      if (typeof value !== 'object' || value === null) continue;
      if (value.slice && !(value.byteLength > MOST_BYTES)) args[index] = value.slice();
      else if (value.localName === 'canvas' && value.width * value.height > 0) {
        args[index] = new OffscreenCanvas(value.width, value.height);
        args[index].getContext('2d').drawImage(value, 0, 0);
      } else if (!value[Symbol.toStringTag]?.startsWith('WebGL')) return false;
    }
    return true;
  }

  /** Whether a paint can be put off. */
  function defers(surface: Surface, { onScreen, replaces, writes }: Paint): boolean {
    const isLater = time() !== surface.paintedAt;
    // A game that is stepped by its own hook draws many frames at one time.
    if (isLater || (replaces && writes.includes('picture') && surface.begun === surface.frame))
      runQueue(surface, surface.frame++);
    surface.paintedAt = time();
    const { frame, queue, tracker, preserved, eager, gl } = surface;
    if (onScreen && surface.wipedAt !== time() && !preserved && queue.length > 0)
      queue.push({ args: [], paint: tracker.wipe, frame });
    if (onScreen) [surface.begun, surface.wipedAt] = [frame, time()];
    // The browser wipes a picture that it has shown, so the rest of a frame that is partly drawn cannot wait.
    return skipping && !eager && surface.shown !== frame && (gl.canvas as Element).isConnected;
  }

  function wrapMethods(prototype: Any): void {
    if (wrapped.has(prototype)) return;
    wrapped.add(prototype);
    for (const [name, { value: run }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (typeof run !== 'function' || name === 'constructor' || NEEDS_NO_QUEUE.test(name)) continue;
      const [isFollowed, answers] = [paints.followed, ANSWERS].map((pattern) => pattern.test(name));
      const hasEffects = name.startsWith('begin');
      const takesPicture = name.startsWith('tex');
      prototype[name] = function (...args: Any[]) {
        const surface = surfaces.get(this);
        if (!surface) return run.apply(this, args);
        const known = name === 'getParameter' ? surface.tracker.binding(args[0]) : undefined;
        if (known !== undefined) return known;
        if (hasEffects) surface.eager = true;
        if (takesPicture) runQueue(surfaces.get(args.at(-1)));
        const paint = isFollowed ? surface.tracker.hear(name, args) : undefined;
        const waits = paint ? defers(surface, paint) : surface.queue.length > 0 && !answers;
        if (waits && surface.queue.length < MOST_CALLS && keep(args)) {
          if (surface.queue.push({ run, self: this, args, paint, frame: surface.frame }) === 1) pending.add(surface);
          return undefined;
        }
        runQueue(surface);
        if (paint?.onScreen) surface.shown = surface.frame;
        return run.apply(this, args);
      };
    }
  }

  function around(owner: Any, name: string, call: (original: () => Any, self: Any, first: Any) => unknown): void {
    const original = owner[name];
    owner[name] = function (...args: unknown[]) {
      return call(() => original.apply(this, args), this, args[0]);
    };
  }

  function watchCanvases(prototype: HTMLCanvasElement): void {
    around(prototype, 'getContext', (getContext, canvas) => {
      const gl = getContext();
      if (!gl?.drawArrays || surfaces.has(gl)) return gl;
      const preserved = !!gl.getContextAttributes()?.preserveDrawingBuffer;
      const surface = { gl, tracker: paints.track(gl), queue: [], preserved, frame: 0 };
      surfaces.set(gl, surface).set(canvas, surface);
      return gl;
    });
    for (const name of ['toDataURL', 'toBlob', 'captureStream']) {
      around(prototype, name, (read, canvas) => {
        const surface = surfaces.get(canvas);
        if (surface && name === 'captureStream') surface.eager = true;
        runQueue(surface);
        return read();
      });
    }
    for (const side of ['width', 'height']) {
      const { set } = Object.getOwnPropertyDescriptor(prototype, side) as PropertyDescriptor;
      Object.defineProperty(prototype, side, {
        set(size) {
          runQueue(surfaces.get(this));
          set?.call(this, size);
        },
      });
    }
  }

  frames.prepare((realm) => {
    watchCanvases(realm.HTMLCanvasElement.prototype);
    for (const { prototype } of [realm.WebGLRenderingContext, realm.WebGL2RenderingContext]) {
      wrapMethods(prototype);
      around(prototype, 'getExtension', (getExtension, gl) => {
        const [extension, surface] = [getExtension(), surfaces.get(gl)];
        if (!extension || !surface) return extension;
        surfaces.set(extension, surface);
        wrapMethods(Object.getPrototypeOf(extension));
        return extension;
      });
    }
    const copy = (call: () => unknown, _: unknown, source: object): unknown => {
      runQueue(surfaces.get(source));
      return call();
    };
    around(realm, 'createImageBitmap', copy);
    for (const { prototype } of [realm.CanvasRenderingContext2D, realm.OffscreenCanvasRenderingContext2D])
      for (const name of ['drawImage', 'createPattern']) around(prototype, name, copy);
  });

  function flush(): void {
    for (const surface of pending) runQueue(surface);
  }

  return {
    flush,
    skip(on) {
      skipping = on;
      if (!on) flush();
    },
  };
}
