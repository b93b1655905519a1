import type { Action } from '@gametask/core/base';
import type { Names } from './names.ts';

export interface Point {
  x: number;
  y: number;
}

export interface ControlOptions {
  /** A selector for further things to click, or false to offer no controls. */
  controls?: string | false;
  texts: string[];
  grid?: [columns: number, rows: number];
  /** The game is played by keys, so a canvas gets no grid unasked. */
  keyed: boolean;
}

export interface Controls {
  offer(): Action[];
  /** Scrolls an action's control into view and says where to click, or why it cannot be used. */
  aim(action: Action): Point | string;
  /** Types over a field's text, or says why not. */
  fill(action: Action): string | undefined;
  /** Chooses an option as a person would, or says why not. */
  select(action: Action): string | undefined;
}

export function pageControls(names: Names, options: ControlOptions, leavesGame: (url: string) => boolean): Controls {
  const MAX_CONTROLS = 1000;
  const DEFAULT_GRID: [number, number] = [4, 4];
  const ROLES =
    'button link tab option checkbox radio switch menuitem menuitemcheckbox menuitemradio combobox treeitem';
  const SELECTOR = [
    'button, a[href], input, select, textarea, summary, [onclick]',
    ...ROLES.split(' ').map((role) => `[role=${role}]`),
    ...(options.controls ? [options.controls] : []),
  ].join(', ');
  const CARD = 'li, tr, article, fieldset, [role=listitem], [role=row]';
  const CLICKED_INPUT = /^(?:button|submit|reset|image|checkbox|radio)$/;

  interface Control {
    element: Element;
    address: { kind: string; name: string; in?: string; nth?: number };
  }

  function kindOf(element: Element): string {
    if (element instanceof HTMLSelectElement) return 'select';
    if (element instanceof HTMLInputElement) return CLICKED_INPUT.test(element.type) ? 'click' : 'fill';
    return element instanceof HTMLTextAreaElement ? 'fill' : 'click';
  }

  // Many games make a plain element clickable, and the pointer is then the only sign of it.
  function looksClickable(element: Element): boolean {
    const parent = names.parentOf(element);
    if (getComputedStyle(element).cursor !== 'pointer' || !parent || element.localName === 'canvas') return false;
    return (
      getComputedStyle(parent).cursor !== 'pointer' && !element.closest(SELECTOR) && !element.querySelector(SELECTOR)
    );
  }

  function titleOf(container: Element | null | undefined, name: string): string | undefined {
    const title = container ? names.ofContainer(container).replace(name, '').trim() : '';
    return title && !name.includes(title) ? title : undefined;
  }

  function groupBy(controls: Control[]): Control[][] {
    const groups = new Map<string, Control[]>();
    for (const control of controls) {
      const key = JSON.stringify([control.address.kind, control.address.name, control.address.in]);
      if (groups.get(key)?.push(control) === undefined) groups.set(key, [control]);
    }
    return [...groups.values()].filter((group) => group.length > 1);
  }

  function list(): Control[] {
    const controls: Control[] = [];
    names.walk((element) => {
      if (controls.length >= MAX_CONTROLS || !(element.matches(SELECTOR) || looksClickable(element))) return;
      if (!element.checkVisibility({ visibilityProperty: true }) || element.matches('[type=file], [type=color]'))
        return;
      const name = names.of(element);
      const title = titleOf(element.parentElement?.closest(CARD), name);
      controls.push({ element, address: { kind: kindOf(element), name, ...(title && { in: title }) } });
    });
    for (const namesakes of groupBy(controls)) place(namesakes);
    for (const twins of groupBy(controls)) {
      for (const [nth, { address }] of twins.entries()) if (nth > 0) address.nth = nth;
    }
    return controls;
  }

  /** Where the markup names no cards, each of several "Buy" buttons goes by a container that holds no other. */
  function place(namesakes: Control[]): void {
    const held = new Map<Element, number>();
    for (const { element } of namesakes) {
      for (let at: Element | null = element; at; at = names.parentOf(at)) held.set(at, (held.get(at) ?? 0) + 1);
    }
    for (const { element, address } of namesakes) {
      const own: Element[] = [];
      for (let at = names.parentOf(element); at && held.get(at) === 1; at = names.parentOf(at)) own.push(at);
      const title = titleOf(own.find(names.headingIn) ?? own.at(-1), address.name);
      if (title) address.in = title;
    }
  }

  function pointOn(element: Element): Point | undefined {
    const root = element.getRootNode() as Document;
    for (const { left, top, width, height } of element.getClientRects()) {
      for (const share of [0.5, 0.2, 0.8]) {
        const point = { x: left + width * share, y: top + height * share };
        if (element.contains(root.elementFromPoint(point.x, point.y))) return point;
      }
    }
    return undefined;
  }

  /** Undefined if something covers the control wherever it is scrolled to. */
  function reach(element: Element, stay: boolean): Point | undefined {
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
  }

  const isDisabled = (element: Element): boolean =>
    element.matches(':disabled, [readonly]') || element.closest('[aria-disabled=true]') !== null;

  function actionsOf({ element, address }: Control): Action[] {
    if (element instanceof HTMLSelectElement) {
      const others = [...element.options].filter((option) => !option.selected && !option.disabled);
      return others.map((option) => ({ ...address, option: option.label }));
    }
    if (element instanceof HTMLAnchorElement && element.href) {
      if (leavesGame(element.href) || element.target === '_blank' || element.hasAttribute('download')) return [];
    }
    if (address.kind === 'click') return [address];
    const { type, value, min, max } = element as HTMLInputElement;
    const texts = /^(?:number|range)$/.test(type) ? [min || '1', max || '2'] : options.texts;
    return texts.filter((text) => text !== value).map((text) => ({ ...address, text }));
  }

  function gridActions([columns, rows]: [number, number]): Action[] {
    const boxes = [...document.querySelectorAll('canvas')].map((canvas) => canvas.getBoundingClientRect());
    const [box = new DOMRect(0, 0, innerWidth, innerHeight)] = boxes.sort(
      (a, b) => b.width * b.height - a.width * a.height,
    );
    return Array.from({ length: columns * rows }, (_, cell) => ({
      kind: 'clickAt',
      x: Math.round(box.left + (((cell % columns) + 0.5) * box.width) / columns),
      y: Math.round(box.top + ((Math.floor(cell / columns) + 0.5) * box.height) / rows),
    }));
  }

  function find(action: Action): Element | string {
    const named = list().filter(({ address }) => address.kind === action.kind && address.name === action.name);
    // Once its namesakes are gone a control loses its `in`, but must still be the one that was meant.
    const isInside = (element: Element | null): boolean =>
      element !== null &&
      element !== document.body &&
      (names.ofContainer(element).startsWith(String(action.in)) || isInside(names.parentOf(element)));
    const exact = named.filter(({ address }) => address.in === action.in);
    const loose =
      action.in === undefined ? named : named.filter(({ element, address }) => !address.in && isInside(element));
    const element = (exact.length > 0 ? exact : loose)[Number(action.nth ?? 0)]?.element;
    if (!element) return `there is no "${action.name}"${action.in ? ` in "${action.in}"` : ''} to ${action.kind}`;
    return isDisabled(element) ? `"${action.name}" is disabled` : element;
  }

  function aim(action: Action): Point | string {
    const element = find(action);
    return typeof element === 'string' ? element : (reach(element, true) ?? `"${action.name}" is covered`);
  }

  return {
    offer() {
      const controls = options.controls === false ? [] : list();
      const usable = controls.filter(({ element }) => !isDisabled(element) && reach(element, false));
      const onlyCanvas = usable.length === 0 && !options.keyed && document.querySelector('canvas');
      const grid = options.grid ?? (onlyCanvas ? DEFAULT_GRID : undefined);
      return [...usable.flatMap(actionsOf), ...(grid ? gridActions(grid) : [])];
    },
    aim,
    // Not by Playwright's `fill`, which would print a password in the title of its step.
    fill(action) {
      const point = aim(action);
      if (typeof point === 'string') return point;
      const field = find(action) as HTMLInputElement;
      const text = String(action.text ?? '');
      field.focus();
      field.select();
      if (!/^(?:range|date|time|month|week)/.test(field.type)) {
        document.execCommand(text ? 'insertText' : 'delete', false, text);
      } else {
        // React puts its own setter on the element, and would see no change after it.
        Reflect.set(HTMLInputElement.prototype, 'value', text, field);
        field.dispatchEvent(new Event('input', { bubbles: true }));
      }
      field.dispatchEvent(new Event('change', { bubbles: true }));
      return undefined;
    },
    select(action) {
      const point = aim(action);
      if (typeof point === 'string') return point;
      const element = find(action) as HTMLSelectElement;
      const option = [...element.options].find(({ label, disabled }) => label === action.option && !disabled);
      if (!option) return `"${action.name}" has no option "${action.option}"`;
      option.selected = true;
      for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true }));
      return undefined;
    },
  };
}
