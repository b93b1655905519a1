import type { Frames } from './frames.ts';
import type { Names } from './names.ts';
import type { NumberReader } from './numbers.ts';
import type { Scene, SceneReader } from './scene.ts';

/** The state of a game that has no `state` function: what a screen reader would find. */
export interface PageState {
  /** The visible text. */
  lines: string[];
  /** Numbers by their labels: "Gold: 12" gives `values.Gold`. Meters and progress bars count too. */
  values: Record<string, number>;
  /** Inputs, toggles and tabs by their names. Passwords are left out. */
  fields: Record<string, string | boolean>;
  /** Only in a Phaser, PixiJS or three.js game. */
  scene?: Scene;
}

export interface Reader {
  /** The lines that have appeared since the last call. */
  news(): string;
  pageState(): PageState;
  /** JSON that keeps NaN and Infinity, which are worth finding, and turns a Map or Set into plain data. */
  encode(state: unknown): string | undefined;
}

export interface ReaderParts {
  frames: Frames;
  names: Names;
  scene: SceneReader;
  numbersIn: NumberReader;
}

export function pageReader({ frames, names, scene, numbersIn }: ReaderParts, numberTag: string): Reader {
  const MAX_LINES = 2000;
  const labelIn = (text = ''): string =>
    text
      .match(/\p{L}[\p{L}\p{M}' ]{0,40}/gu)
      ?.at(-1)
      ?.trim() ?? '';

  let shown = new Set<string>();

  function linesOf(element: Element | null): string[] {
    // biome-ignore lint/performance/useDomNodeTextContent: only the text that is shown, in its lines
    return (element as HTMLElement | null)?.innerText?.match(/\S(?:.*\S)?/g) ?? [];
  }

  function drawnLines(drawn: Scene | undefined): string[] {
    return Object.values(drawn?.objects ?? {}).flatMap(
      ({ visible, text }) => (visible && text?.match(/\S(?:.*\S)?/g)) || [],
    );
  }

  function lines(drawn = scene.read()): string[] {
    const hosts: Element[] = [];
    names.walk((element) => {
      if (element.shadowRoot) hosts.push(...element.shadowRoot.children);
      const framed = element.localName === 'iframe' && (element as HTMLIFrameElement).contentDocument?.body;
      if (framed && element.checkVisibility()) hosts.push(framed);
    });
    const written = [document.body, ...hosts.filter((element) => element.checkVisibility())].flatMap(linesOf);
    return [...written, ...drawnLines(drawn)].slice(-MAX_LINES);
  }

  // A button's label is an offer, such as "Deposit 25 gold", and must not be read as something that happened.
  function news(): string {
    const [before, now] = [shown, lines()];
    shown = new Set(now);
    const fresh = now.filter((line) => !before.has(line));
    const buttons = fresh.length > 0 ? frames.find('button, [role=button]') : [];
    const labels = [...new Set([...buttons].flatMap(linesOf))].sort((a, b) => b.length - a.length);
    return fresh.filter((line) => labels.reduce((rest, label) => rest.replaceAll(label, ''), line).trim()).join('\n');
  }

  /** Whether one text node holds all of a text. Numbers in two elements are two numbers, however near they stand. */
  function wholeTexts(): (text: string) => boolean {
    let texts: string[] | undefined;
    const spaced = (text: string): string => text.replace(/\s+/g, ' ');
    function collect(): string[] {
      const nodes: Node[] = [...document.body.childNodes];
      names.walk((element) => nodes.push(...element.childNodes));
      const written = nodes.flatMap((node) => (node.nodeType === Node.TEXT_NODE ? (node as Text).data : []));
      return [...written, ...drawnLines(scene.read())].map(spaced);
    }
    return (text) => {
      texts ??= collect();
      return texts.some((whole) => whole.includes(spaced(text)));
    };
  }

  function valuesIn(text: string[]): Map<string, number> {
    const values = new Map<string, number>();
    const page = { language: document.documentElement.lang, isWhole: wholeTexts() };
    const read = text.map((line) => numbersIn(line, page));
    read.forEach(({ numbers, words }, index) => {
      let last = '';
      numbers.forEach((number, place) => {
        const above = numbers.length === 1 && read[index - 1]?.numbers.length === 0 ? text[index - 1] : '';
        const [, gap, after] = words[place + 1]?.match(/^(\s*)(\p{L}[\p{L}\p{M}]*)/u) ?? [];
        // A unit, as in "10m", names its number only if nothing else does.
        const label = labelIn(words[place]) || (gap ? after : labelIn(above) || after) || labelIn(above);
        const isMaximum = last && /^(?:\p{L}*\s*[/／]|\s*of)\s*$/u.test(words[place] ?? '');
        last = isMaximum ? `${last} max` : label;
        if (last && !values.has(last)) values.set(last, number);
      });
    });
    return values;
  }

  function pageState(): PageState {
    const drawn = scene.read();
    const text = lines(drawn);
    const values = valuesIn(text);
    const fields = new Map<string, string | boolean>();
    names.walk((element) => {
      const input = element as HTMLInputElement;
      const isMeter = element.matches('progress, meter, [aria-valuenow]');
      const toggle = element.ariaChecked ?? element.ariaPressed ?? element.ariaSelected ?? element.ariaExpanded;
      const isField = element.matches('input:not([type=password], [type=button], [type=submit]), select, textarea');
      if (!(isMeter || isField || toggle) || !element.checkVisibility({ visibilityProperty: true })) return;
      if (isMeter) values.set(names.of(element), Number(element.ariaValueNow ?? input.value));
      else if (toggle) fields.set(names.of(element), toggle === 'true');
      else fields.set(names.of(element), /^(?:checkbox|radio)$/.test(input.type) ? input.checked : input.value);
    });
    return { lines: text, values: Object.fromEntries(values), fields: Object.fromEntries(fields), scene: drawn };
  }

  function plain(_key: string, value: unknown): unknown {
    if (typeof value === 'number') return Number.isFinite(value) ? value : numberTag + value;
    if (typeof value === 'bigint') return String(value);
    const type = (value as Set<unknown> | null | undefined)?.[Symbol.toStringTag];
    if (type === 'Map') return Object.fromEntries(value as Map<string, unknown>);
    return type === 'Set' || ArrayBuffer.isView(value) ? [...(value as Set<unknown>)] : value;
  }

  return { news, pageState, encode: (state) => JSON.stringify(state, plain) };
}
