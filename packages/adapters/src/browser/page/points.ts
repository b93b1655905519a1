import type { Names } from './names.ts';

export interface Point {
  x: number;
  y: number;
}

/** Where the pointer must go. Points are in the page's viewport, also for what is inside an iframe. */
export interface Points {
  /** The point at these shares of an element's width and height. */
  within(element: Element, share: Point): Point;
  /** The same, if the element is uppermost there. */
  uncovered(element: Element, share: Point): Point | undefined;
  /** Undefined if something covers the element wherever it is scrolled to. Scrolling is undone unless it is to `stay`. */
  reach(element: Element, stay: boolean): Point | undefined;
}

export function pagePoints(names: Names): Points {
  const at = (box: DOMRect, share: Point): Point => ({
    x: box.left + box.width * share.x,
    y: box.top + box.height * share.y,
  });

  /** From an element's own document out to the page's. Undefined where `passes` says no on the way. */
  function outward(
    element: Element,
    point: Point,
    passes: (element: Element, point: Point) => boolean,
  ): Point | undefined {
    if (!passes(element, point)) return undefined;
    const frame = element.ownerDocument.defaultView?.frameElement as HTMLElement | null | undefined;
    if (!frame) return point;
    const { paddingLeft, paddingTop } = getComputedStyle(frame);
    const x = (frame.clientLeft + Number.parseFloat(paddingLeft) + point.x) / frame.offsetWidth;
    const y = (frame.clientTop + Number.parseFloat(paddingTop) + point.y) / frame.offsetHeight;
    return outward(frame, at(frame.getBoundingClientRect(), { x, y }), passes);
  }

  const isUppermost = (element: Element, { x, y }: Point): boolean =>
    Number.isFinite(x + y) && element.contains((element.getRootNode() as Document).elementFromPoint(x, y));

  function pointOn(element: Element): Point | undefined {
    for (const box of element.getClientRects()) {
      for (const share of [0.5, 0.2, 0.8]) {
        const point = outward(element, at(box, { x: share, y: share }), isUppermost);
        if (point) return point;
      }
    }
    return undefined;
  }

  return {
    within: (element, share) => outward(element, at(element.getBoundingClientRect(), share), () => true) as Point,
    uncovered: (element, share) => outward(element, at(element.getBoundingClientRect(), share), isUppermost),
    reach(element, stay) {
      const label = (element as HTMLInputElement).labels?.[0];
      const find = (): Point | undefined => pointOn(element) ?? (label && pointOn(label));
      const inView = find();
      if (inView) return inView;
      const scrolled: [Element, ScrollToOptions][] = [];
      for (let at = names.parentOf(element); at; at = names.parentOf(at)) {
        scrolled.push([at, { left: at.scrollLeft, top: at.scrollTop, behavior: 'instant' }]);
      }
      element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
      const point = find();
      if (!stay || !point) for (const [at, position] of scrolled) at.scrollTo(position);
      return point;
    },
  };
}
