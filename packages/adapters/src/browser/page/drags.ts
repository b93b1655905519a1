import type { Action } from '@gametask/core/base';
import type { Listeners } from './listeners.ts';
import type { Names } from './names.ts';
import type { Point, Points } from './points.ts';
import type { SceneReader } from './scene.ts';

/** Selectors for what can be dragged and where to, in place of those that are found, or false to offer no drags. */
export type DragOptions = false | { from?: string; to?: string };

export interface Drags {
  offer(): Action[];
  /** Where all that can be dragged now lies. Empty if there is nothing. */
  layout(): string;
  /** Where a drag begins and ends, or why it cannot be made. */
  ends(action: Action): [Point, Point] | string;
}

export interface DragParts {
  names: Names;
  points: Points;
  listeners: Listeners;
  scene: SceneReader;
}

export function pageDrags({ names, points, listeners, scene }: DragParts, options: DragOptions = {}): Drags {
  const MAX_DRAGS = 1000;
  const MAX_GUESSES = 12;
  const MIDDLE = { x: 0.5, y: 0.5 };
  const DRAGGABLE = '[draggable=true], [aria-roledescription=draggable], [aria-roledescription=sortable]';
  const CONTROL = 'button, a[href], input, select, textarea, [role=button]';
  const { from, to } = options || {};

  interface End {
    name: string;
    nth?: number;
    source: object;
    point(stay?: boolean): Point | undefined;
  }

  const grabs = (element: Element | null): boolean =>
    !!element && /grab$|^move$/.test(getComputedStyle(element).cursor);

  function isDraggable(element: Element): boolean {
    if (from) return element.matches(from);
    return (
      element.matches(DRAGGABLE) ||
      (element.localName !== 'canvas' && grabs(element) && !grabs(names.parentOf(element)))
    );
  }

  const innermost = (elements: Element[]): Element[] =>
    elements.filter((outer) => !elements.some((inner) => inner !== outer && outer.contains(inner)));

  /** Where the page does not say what takes a drop: the smallest labelled boxes that have room for a piece. */
  function likelyPlaces(shown: Element[], pieces: Element[]): Element[] {
    const { width, height } = (pieces[0] as Element).getBoundingClientRect();
    const boxes = shown.filter((element) => {
      const { id, dataset = {}, ariaLabel } = element as HTMLElement;
      if (!(id || ariaLabel || Object.keys(dataset).length > 0) || element.closest(CONTROL)) return false;
      const box = element.getBoundingClientRect();
      const hasRoom =
        box.width * box.height * 3 >= width * height && box.width * box.height * 2 < innerWidth * innerHeight;
      return hasRoom && !pieces.some((piece) => piece.contains(element)) && points.uncovered(element, MIDDLE);
    });
    return innermost(boxes).slice(0, MAX_GUESSES);
  }

  function numbered(ends: End[]): End[] {
    const counts = new Map<string, number>();
    return ends.map((end) => {
      const nth = counts.get(end.name);
      counts.set(end.name, (nth ?? 0) + 1);
      return { ...end, nth };
    });
  }

  function shownElements(): Element[] {
    const shown: Element[] = [];
    names.walk((element) => element.checkVisibility({ visibilityProperty: true }) && shown.push(element));
    return shown;
  }

  function inDocument(): [pieces: End[], places: End[]] {
    const shown = shownElements();
    const pieces = shown.filter(isDraggable);
    if (pieces.length === 0) return [[], []];
    let places = shown.filter((element) => (to ? element.matches(to) : listeners.takesDrops(element)));
    if (!to && places.length === 0) places = likelyPlaces(shown, pieces);
    if (!to && places.length === 0) places = pieces;
    const usable = pieces.filter((piece) => !piece.matches('[disabled]:not([disabled=false]), [aria-disabled=true]'));
    return [
      usable.map((source) => ({
        source,
        name: names.ofPiece(source),
        point: (stay = false) => points.reach(source, stay),
      })),
      places.map((source) => ({
        source,
        name: pieces.includes(source) ? names.ofPiece(source) : names.ofPlace(source),
        point: () => points.within(source, MIDDLE),
      })),
    ];
  }

  function inScene(): [pieces: End[], places: End[]] {
    const sprites = scene.sprites().filter(({ shown }) => shown.visible);
    const pieces = sprites.filter(({ draggable }) => draggable);
    if (pieces.length === 0) return [[], []];
    const zones = sprites.filter(({ takesDrops }) => takesDrops);
    const others = sprites.filter(({ draggable, shown }) => !draggable && shown.text === undefined);
    const named = others.filter(({ name }) => name);
    const places = [zones, named.slice(0, MAX_GUESSES), others.slice(0, MAX_GUESSES)].find(({ length }) => length > 0);
    const endOf = ({ id, source, point }: (typeof sprites)[number]): End => ({ name: id, source, point });
    return [pieces.map(endOf), (places ?? pieces).map(endOf)];
  }

  /** Two cards of a hand that read the same make the same move. */
  function repeats({ source, name }: End, earlier: End[]): boolean {
    const { parentNode, textContent } = source as Element;
    const isTwin = (other: Element): boolean => other.parentNode === parentNode && other.textContent === textContent;
    return !!textContent?.trim() && earlier.some((end) => end.name === name && isTwin(end.source as Element));
  }

  function list(): [pieces: End[], places: End[]] {
    const [page, canvas] = [inDocument(), inScene()];
    const pieces: End[] = [];
    for (const piece of [...page[0], ...canvas[0]]) if (!repeats(piece, pieces) && piece.point()) pieces.push(piece);
    return [numbered(pieces), numbered([...page[1], ...canvas[1]])];
  }

  return {
    offer() {
      if (options === false) return [];
      const [pieces, places] = list();
      const targets = places.filter(({ point }) => point());
      const dragsOf = ({ name, nth, source }: End): Action[] =>
        targets
          .filter((place) => place.source !== source && place.source !== (source as Element).parentNode)
          .map((place) => ({
            kind: 'drag',
            name,
            ...(nth && { nth }),
            onto: place.name,
            ...(place.nth && { ontoNth: place.nth }),
          }));
      return pieces.slice(0, MAX_DRAGS / Math.max(1, targets.length)).flatMap(dragsOf);
    },
    layout() {
      if (options === false) return '';
      const boxes = shownElements()
        .filter(isDraggable)
        .map((piece) => piece.getBoundingClientRect());
      const sprites = scene.sprites().flatMap(({ draggable, shown }) => (draggable ? [shown] : []));
      return [...boxes, ...sprites].map(({ x, y }) => [Math.round(x), Math.round(y)]).join();
    },
    ends(action) {
      const [pieces, places] = list();
      const find = (ends: End[], name: unknown, nth: unknown): End | undefined =>
        ends.find((end) => end.name === name && (end.nth ?? 0) === (nth ?? 0));
      const [piece, place] = [find(pieces, action.name, action.nth), find(places, action.onto, action.ontoNth)];
      if (!piece) return `there is no "${action.name}" to drag`;
      if (!place) return `there is no "${action.onto}" to drag onto`;
      const [start, end] = [piece.point(true), place.point()];
      return start && end ? [start, end] : `"${start ? action.onto : action.name}" is covered`;
    },
  };
}
