import type { Frames } from './frames.ts';

export interface Drawing {
  /** Turning it off draws what has been put off. */
  skip(on: boolean): void;
  /** Makes every canvas show its current frame. */
  flush(): void;
}

/**
 * Puts off WebGL's drawing to the screen, which without a GPU costs far more than the game. From a frame's first draw,
 * calls are queued. A later frame that replaces the picture runs the queue without its draws, and whatever looks at the
 * picture or asks the context anything runs it whole. Textures can outlive a frame, so drawing to them is never dropped.
 */
export function deferDrawing(frames: Frames, time: () => number): Drawing {
  const MOST_CALLS = 50_000;
  // A compiled game passes its whole heap, with an offset.
  const MOST_BYTES = 1 << 20;
  const DRAWS = /^(?:multiD|d)raw(?:Arrays|Elements|Range)|^clear(?:Buffer\w+)?$/;
  const NEEDS_NO_QUEUE = /^(?:create|isContextLost|get(?:Supported)?Extension|getContextAttributes|getShaderPrecision)/;
  const ANSWERS = /^(?:get|is|check|read|client|fence|finish|make|lose|restore|drawingBuffer)/;
  const COPIES_PICTURE = /^(?:copyTex|blit)/;

  // biome-ignore lint/suspicious/noExplicitAny: it wraps methods of many types
  type Any = any;
  interface Surface {
    gl: WebGL2RenderingContext;
    queue: { run: (...args: unknown[]) => unknown; self: unknown; args: unknown[]; draws: boolean }[];
    /** The picture is kept from one frame to the next. */
    preserved: boolean;
    /** Its draws have effects besides the picture, or the picture is always being read. */
    eager?: boolean;
    drawsAside?: boolean;
    readsAside?: boolean;
    clipped?: boolean;
    queuedAt?: number;
    drawnAt?: number;
  }

  /** By context, extension and canvas. */
  const surfaces = new WeakMap<object, Surface>();
  const pending = new Set<Surface>();
  const wrapped = new WeakSet<object>();
  let skipping = false;

  function runQueue(surface: Surface | undefined, withDraws = true): void {
    if (!surface || !pending.delete(surface)) return;
    for (const { run, self, args, draws } of surface.queue.splice(0)) if (withDraws || !draws) run.apply(self, args);
    if (withDraws) surface.drawnAt = surface.queuedAt;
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

  function follow(surface: Surface, name: string, [what, framebuffer]: unknown[]): void {
    const { gl } = surface;
    if (name === 'bindFramebuffer') {
      if (what !== gl.READ_FRAMEBUFFER) surface.drawsAside = !!framebuffer;
      if (what !== gl.DRAW_FRAMEBUFFER) surface.readsAside = !!framebuffer;
    } else if (name.startsWith('begin')) surface.eager = true;
    else if (what === gl.SCISSOR_TEST) surface.clipped = name === 'enable';
  }

  /** Whether a draw to the screen can be put off. It drops the draws of the picture that this one replaces. */
  function defers(surface: Surface, name: string, mask: number): boolean {
    const { gl } = surface;
    const now = time();
    const needed = gl.COLOR_BUFFER_BIT | (now === surface.queuedAt ? gl.DEPTH_BUFFER_BIT : 0);
    const wipes = name === 'clear' && !surface.clipped && (mask & needed) === needed;
    if (wipes || (now !== surface.queuedAt && !surface.preserved)) runQueue(surface, false);
    if (wipes) surface.drawnAt = undefined;
    surface.queuedAt = now;
    // The browser wipes a picture that it has shown, so the rest of a frame that is partly drawn cannot wait.
    return skipping && !surface.eager && surface.drawnAt !== now && (gl.canvas as Element).isConnected;
  }

  function wrapMethods(prototype: Any): void {
    if (wrapped.has(prototype)) return;
    wrapped.add(prototype);
    for (const [name, { value: run }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (typeof run !== 'function' || name === 'constructor' || NEEDS_NO_QUEUE.test(name)) continue;
      const [isDraw, answers, copies] = [DRAWS, ANSWERS, COPIES_PICTURE].map((pattern) => pattern.test(name));
      const isFollowed = /^(?:bindFramebuffer|enable|disable|begin\w+)$/.test(name);
      const takesPicture = name.startsWith('tex');
      prototype[name] = function (...args: Any[]) {
        const surface = surfaces.get(this);
        if (!surface) return run.apply(this, args);
        if (isFollowed) follow(surface, name, args);
        if (takesPicture) runQueue(surfaces.get(args.at(-1)));
        const draws = !!isDraw && !surface.drawsAside;
        const waits = draws
          ? defers(surface, name, args[0])
          : surface.queue.length > 0 && !answers && !(copies && !surface.readsAside);
        if (waits && surface.queue.length < MOST_CALLS && keep(args)) {
          if (surface.queue.push({ run, self: this, args, draws }) === 1) pending.add(surface);
          return undefined;
        }
        runQueue(surface);
        if (draws) surface.drawnAt = surface.queuedAt;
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
      const surface = { gl, queue: [], preserved: !!gl.getContextAttributes()?.preserveDrawingBuffer };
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
