import type { Action } from '@gametask/core/base';
import type { Frames } from './frames.ts';
import type { Listeners } from './listeners.ts';
import type { Names } from './names.ts';
import type { Point, Points } from './points.ts';
import type { SceneReader } from './scene.ts';

export interface ControlOptions {
  /** A selector for further things to click, or false to offer no controls. */
  controls?: string | false;
  texts: string[];
  grid?: [columns: number, rows: number];
  /** The game is played by keys, so a canvas gets no grid unasked. */
  keyed: boolean;
  /** The game has a `state` function. */
  hooked: boolean;
}

export interface Controls {
  /** `disabled` says that some control cannot be used yet. */
  offer(): { actions: Action[]; disabled: boolean };
  /** Scrolls an action's control into view and says where to click, or why it cannot be used. */
  aim(action: Action): Point | string;
  /** Types over a field's text, or says why not. */
  fill(action: Action): string | undefined;
  /** Chooses an option as a person would, or says why not. */
  select(action: Action): string | undefined;
}

export interface ControlParts {
  frames: Frames;
  listeners: Listeners;
  names: Names;
  points: Points;
  scene: SceneReader;
}

export function pageControls(
  { frames, listeners, names, points, scene }: ControlParts,
  options: ControlOptions,
  leavesGame: (url: string) => boolean,
): Controls {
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

  const TIME = String.raw`(?:\d+(?:[.,]\d+)?\s?(?:ms|[smh秒초с])\s?|\d+(?::\d\d)+)+`;
  const BRACKETED_TIME = new RegExp(String.raw`\s*[(\[]${TIME}[)\]]$`);
  const ADDED_COUNT = new RegExp(String.raw`\s*(?:[(\[][^([]*\d[^([]*[)\]]|[-–—:·]?\s*(?:${TIME}|\d+%))$`);
  const ONLY_COUNT = new RegExp(String.raw`^(?:${TIME}|[\d.,]+%?)$`);
  const lastNames = new WeakMap<Element, string>();
  const knownNames = new Set<string>();

  interface Control {
    element: Element;
    address: { kind: string; name: string; in?: string; nth?: number };
  }

  function kindOf(element: Element): string {
    if (element.localName === 'select') return 'select';
    if (element.localName === 'input') return CLICKED_INPUT.test((element as HTMLInputElement).type) ? 'click' : 'fill';
    return element.localName === 'textarea' ? 'fill' : 'click';
  }

  /** A large element that listens for clicks is a backdrop, or listens for what it holds. */
  function handlesClicks(element: Element): boolean {
    if (!listeners.takesClicks(element) || element.closest(`${SELECTOR}, canvas`)) return false;
    const { width, height } = element.getBoundingClientRect();
    if (width * height * 4 > innerWidth * innerHeight || element.querySelector(`${SELECTOR}, canvas`)) return false;
    return ![...element.querySelectorAll('*')].some(looksClickable);
  }

  // Many games make a plain element clickable, and a listener or the pointer is then the only sign of it.
  function looksClickable(element: Element): boolean {
    if (handlesClicks(element)) return true;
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

  /** "Gather (3s)" is the "Gather" of a moment ago, unless another control has that name too. */
  function leaveOutCooldowns(controls: Control[]): void {
    const steadyName = ({ element, address: { name } }: Control): string => {
      const [last, stem] = [lastNames.get(element), name.replace(ADDED_COUNT, '')];
      if (ONLY_COUNT.test(name)) return last && /\p{L}{2}/u.test(last) && isDisabled(element) ? last : name;
      return knownNames.has(stem) ? stem : name.replace(BRACKETED_TIME, '') || name;
    };
    const steady = controls.map(steadyName);
    controls.forEach(({ element, address }, index) => {
      const name = steady[index] as string;
      if (
        name !== address.name &&
        (name === lastNames.get(element) || steady.indexOf(name) === steady.lastIndexOf(name))
      )
        address.name = name;
      lastNames.set(element, address.name);
    });
    for (const { address } of controls) knownNames.add(address.name);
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
    leaveOutCooldowns(controls);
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

  const isDisabled = (element: Element): boolean =>
    element.matches(':disabled, [readonly]') || element.closest('[aria-disabled=true]') !== null;

  function actionsOf({ element, address }: Control): Action[] {
    if (element.localName === 'select') {
      const others = [...(element as HTMLSelectElement).options].filter(
        (option) => !option.selected && !option.disabled,
      );
      return others.map((option) => ({ ...address, option: option.label }));
    }
    const { href, target } = element as HTMLAnchorElement;
    if (element.localName === 'a' && typeof href === 'string' && href) {
      if (leavesGame(href) || target === '_blank' || element.hasAttribute('download')) return [];
    }
    if (address.kind === 'click') return [address];
    const { type, value, min, max } = element as HTMLInputElement;
    const texts = /^(?:number|range)$/.test(type) ? [min || '1', max || '2'] : options.texts;
    return texts.filter((text) => text !== value).map((text) => ({ ...address, text }));
  }

  function gridActions([columns, rows]: [number, number]): Action[] {
    const areaOf = (element: Element): number =>
      element.getBoundingClientRect().width * element.getBoundingClientRect().height;
    const [canvas] = frames.find('canvas').sort((a, b) => areaOf(b) - areaOf(a));
    return Array.from({ length: columns * rows }, (_, cell) => {
      const share = { x: ((cell % columns) + 0.5) / columns, y: (Math.floor(cell / columns) + 0.5) / rows };
      const { x, y } = canvas ? points.within(canvas, share) : { x: share.x * innerWidth, y: share.y * innerHeight };
      return { kind: 'clickAt', x: Math.round(x), y: Math.round(y) };
    });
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

  const clickable = () => scene.sprites().filter(({ shown }) => shown.clickable);

  function aim(action: Action): Point | string {
    const element = find(action);
    const sprite = typeof element === 'string' && clickable().find(({ id }) => id === action.name);
    if (sprite && action.kind === 'click') return sprite.point() ?? `"${action.name}" is out of sight`;
    return typeof element === 'string' ? element : (points.reach(element, true) ?? `"${action.name}" is covered`);
  }

  return {
    offer() {
      const controls = options.controls === false ? [] : list();
      const enabled = controls.filter(({ element }) => !isDisabled(element));
      const usable = enabled.filter(({ element }) => points.reach(element, false));
      const sprites = options.controls === false ? [] : clickable().filter(({ point }) => point());
      const readsScene =
        !options.hooked && scene.sprites().some(({ shown, draggable }) => shown.clickable || draggable);
      const onlyCanvas = usable.length === 0 && !options.keyed && !readsScene && frames.find('canvas').length > 0;
      const grid = options.grid ?? (onlyCanvas ? DEFAULT_GRID : undefined);
      const clicks = sprites.map(({ id }) => ({ kind: 'click', name: id }));
      const actions = [...usable.flatMap(actionsOf), ...clicks, ...(grid ? gridActions(grid) : [])];
      return { actions, disabled: enabled.length < controls.length };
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
        field.ownerDocument.execCommand(text ? 'insertText' : 'delete', false, text);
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
