/** Left, bottom, right and top, in pixels. */
type Area = readonly [number, number, number, number];

/** What a WebGL call does to images: the screen's buffers, textures and renderbuffers. */
export interface Paint {
  reads: unknown[];
  writes: unknown[];
  area: Area;
  /** Nothing that was in the area before shows after it. */
  replaces: boolean;
  onScreen: boolean;
}

export interface PaintTracker {
  /** Hears each of the `followed` calls, and says what it paints, if anything. */
  hear(name: string, args: unknown[]): Paint | undefined;
  /** The answer of `getParameter` about a binding, which engines ask for in each frame. Undefined if it is not known. */
  binding(parameter: number): unknown;
  /** What the browser does to a picture that it has shown. */
  wipe: Paint;
}

export interface Paints {
  followed: RegExp;
  track(gl: WebGL2RenderingContext): PaintTracker;
  /** The calls without those whose paint is replaced before anything that is kept has read it. */
  withoutHidden<Call extends { paint?: Paint }>(calls: Call[]): Call[];
}

export function pagePaints(): Paints {
  const EVERYWHERE: Area = [-Infinity, -Infinity, Infinity, Infinity];
  const DRAWS = /^(?:multiD|d)raw(?:Arrays|Elements|Range)|^clearBuffer/;
  const areaOf = ([x = 0, y = 0, width = 0, height = 0]: number[]): Area => [x, y, x + width, y + height];
  const covers = (outer: Area | undefined, inner: Area): boolean =>
    !!outer && outer[0] <= inner[0] && outer[1] <= inner[1] && outer[2] >= inner[2] && outer[3] >= inner[3];

  function track(gl: WebGL2RenderingContext): PaintTracker {
    const screen = new Map<number, unknown>([
      [gl.COLOR_ATTACHMENT0, 'picture'],
      [gl.DEPTH_ATTACHMENT, 'depth'],
    ]);
    const framebuffers = new WeakMap<object, typeof screen>();
    /** The images that have been painted, and those of them that a call may paint only in part, such as a cube's. */
    const [painted, layered] = [new WeakSet<object>(), new WeakSet<object>()];
    const bound = new Map<number, object | null>();
    const bindings = new Map<number, unknown>();
    const enabled = new Set<number>();
    let [drawn, read, unit, scissor] = [screen, screen, gl.TEXTURE0 as number, EVERYWHERE];

    const slotOf = (target: number): number => unit * 0x10000 + target;
    const isColour = (slot: number): boolean => slot >= gl.COLOR_ATTACHMENT0 && slot < gl.DEPTH_ATTACHMENT;
    const imagesOf = (framebuffer: typeof screen, colour: boolean, depth: boolean): unknown[] =>
      [...framebuffer].flatMap(([slot, image]) => (image && (isColour(slot) ? colour : depth) ? [image] : []));

    function paint(reads: unknown[], writes: unknown[], replaces: boolean, area?: Area): Paint {
      return {
        reads,
        writes,
        area: area ?? (enabled.has(gl.SCISSOR_TEST) ? scissor : EVERYWHERE),
        replaces: replaces && !writes.some((image) => layered.has(image as object)),
        onScreen: writes.includes('picture'),
      };
    }

    function draw(name: string): Paint {
      const tests = enabled.has(gl.DEPTH_TEST) || enabled.has(gl.STENCIL_TEST) || name.startsWith('clear');
      const writes = imagesOf(drawn, true, tests);
      const sampled = [...bound.values()].filter((texture) => texture && painted.has(texture));
      return paint([...sampled, ...(tests ? writes : [])], writes, false);
    }

    // biome-ignore lint/suspicious/noExplicitAny: the arguments of many methods
    function hear(name: string, args: any[]): Paint | undefined {
      const [first, second] = args;
      if (DRAWS.test(name)) return draw(name);
      if (name.startsWith('delete')) {
        if (framebuffers.get(first) === drawn) drawn = screen;
        if (framebuffers.get(first) === read) read = screen;
        for (const slots of [bound, bindings])
          for (const [slot, value] of slots) if (value === first) slots.delete(slot);
        return undefined;
      }
      switch (name) {
        case 'bindBuffer':
          if (first === gl.ARRAY_BUFFER) bindings.set(gl.ARRAY_BUFFER_BINDING, second);
          return undefined;
        case 'clear': {
          const [colour, depth, stencil] = [gl.COLOR_BUFFER_BIT, gl.DEPTH_BUFFER_BIT, gl.STENCIL_BUFFER_BIT].map(
            (bit) => !!(first & bit),
          );
          return paint([], imagesOf(drawn, !!colour, !!(depth || stencil)), !!depth || !stencil);
        }
        case 'blitFramebuffer': {
          const [colour, depth] = [!!(args[8] & gl.COLOR_BUFFER_BIT), !!(args[8] & ~gl.COLOR_BUFFER_BIT)];
          const isWhole = !enabled.has(gl.SCISSOR_TEST) && args[4] < args[6] && args[5] < args[7];
          return paint(
            imagesOf(read, colour, depth),
            imagesOf(drawn, colour, depth),
            isWhole,
            isWhole ? (args.slice(4, 8) as never) : undefined,
          );
        }
        case 'copyTexSubImage2D': {
          const texture = bound.get(slotOf(first));
          if (!texture || second !== 0) break;
          painted.add(texture);
          return paint(imagesOf(read, true, false), [texture], true, areaOf([args[2], args[3], args[6], args[7]]));
        }
        case 'enable':
        case 'disable':
          enabled[name === 'enable' ? 'add' : 'delete'](first);
          return undefined;
        case 'scissor':
          scissor = areaOf(args);
          return undefined;
        case 'activeTexture':
          unit = first;
          return undefined;
        case 'bindTexture':
          bound.set(slotOf(first), second);
          return undefined;
        case 'bindFramebuffer': {
          if (second && !framebuffers.has(second)) framebuffers.set(second, new Map());
          if (first !== gl.READ_FRAMEBUFFER) bindings.set(gl.FRAMEBUFFER_BINDING, second);
          if (first !== gl.READ_FRAMEBUFFER) drawn = framebuffers.get(second) ?? screen;
          if (first !== gl.DRAW_FRAMEBUFFER) read = framebuffers.get(second) ?? screen;
          return undefined;
        }
      }
      // Whatever else copies or derives an image is always run, as if it wrote to one that nothing replaces.
      if (!name.startsWith('framebuffer'))
        return paint([...imagesOf(read, true, true), ...bound.values()], [{}], false);
      const image = args.slice(2).find((value) => typeof value === 'object');
      const framebuffer = first === gl.READ_FRAMEBUFFER ? read : drawn;
      if (framebuffer !== screen) framebuffer.set(second, image);
      const isFlat = name === 'framebufferRenderbuffer' || (args[2] === gl.TEXTURE_2D && args[4] === 0);
      if (image) painted.add(image);
      if (image && (!isFlat || (isColour(second) && second > gl.COLOR_ATTACHMENT0))) layered.add(image);
      return undefined;
    }

    const binding = (parameter: number): unknown =>
      parameter === gl.TEXTURE_BINDING_2D ? bound.get(slotOf(gl.TEXTURE_2D)) : bindings.get(parameter);
    return { hear, binding, wipe: paint([], [...screen.values()], true) };
  }

  return {
    followed: new RegExp(
      `${DRAWS.source}|^(?:clear|blitFramebuffer|copyTex.*|generateMipmap|enable|disable|scissor|activeTexture|(?:bind|delete)(?:Buffer|Texture|Framebuffer)|framebuffer.*)$`,
    ),
    track,
    withoutHidden(calls) {
      const replaced = new Map<unknown, Area>();
      const isKept = ({ paint }: (typeof calls)[number]): boolean => {
        if (!paint) return true;
        if (paint.writes.every((image) => covers(replaced.get(image), paint.area))) return false;
        for (const image of paint.replaces ? paint.writes : []) replaced.set(image, paint.area);
        for (const image of paint.reads) replaced.delete(image);
        return true;
      };
      return calls.reverse().filter(isKept).reverse();
    },
  };
}
