export interface Names {
  /** The accessible name, or failing that whatever the markup offers. */
  of(element: Element): string;
  /** What a card, row or group is called. */
  ofContainer(element: Element): string;
  headingIn(element: Element): Element | null;
  parentOf(element: Element): Element | null;
  /** Every element that a screen reader could reach, open shadow trees included. */
  walk(visit: (element: Element) => void): void;
}

export function pageNames(): Names {
  const MAX_LENGTH = 80;
  const tidy = (text: string | null | undefined): string => (text ?? '').replace(/[\s\u200b]+/g, ' ').trim();

  const headingIn = (element: Element): Element | null =>
    element.querySelector('h1, h2, h3, h4, h5, h6, [role=heading], legend, th');
  // "Rope: 3 left" must be the same place when 2 are.
  const withoutAmounts = (line: string): string => line.match(/\p{L}[^\d\p{Sc}(:×]*/u)?.[0] ?? '';

  function label(element: Element): string {
    const root = element.getRootNode() as Document;
    const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
    // A tooltip labels its control only while the pointer rests there, as it does after a click.
    const parts = ids.map((id) => root.getElementById(id)).filter((part) => !part?.matches('[role=tooltip]'));
    const labels = [...((element as HTMLInputElement).labels ?? [])];
    return (
      tidy(parts.map((part) => part?.textContent).join(' ')) ||
      tidy(element.getAttribute('aria-label')) ||
      tidy(labels.map(content).join(' ')) ||
      tidy(element.getAttribute('alt'))
    );
  }

  function content(node: Node): string {
    const children = node instanceof HTMLSlotElement ? node.assignedNodes({ flatten: true }) : node.childNodes;
    const parts = [...children].map((child) => {
      if (!(child instanceof Element)) return child instanceof Text ? child.data : '';
      const { display, visibility } = getComputedStyle(child);
      if (display === 'none' || visibility === 'hidden' || child.matches('[aria-hidden=true], select, textarea'))
        return '';
      const own = child.getAttribute('aria-label') ?? child.getAttribute('alt');
      return own === null && display === 'inline' && child.localName !== 'br'
        ? content(child)
        : ` ${own ?? content(child)} `;
    });
    return parts.join('');
  }

  function walk(parent: ParentNode, visit: (element: Element) => void): void {
    for (let element = parent.firstElementChild; element; element = element.nextElementSibling) {
      if (element.getAttribute('aria-hidden') === 'true' || element.hasAttribute('inert')) continue;
      visit(element);
      if (element.shadowRoot) walk(element.shadowRoot, visit);
      walk(element, visit);
    }
  }

  return {
    of(element) {
      const name =
        label(element) ||
        (element.matches('input:is([type=button], [type=submit], [type=reset])') &&
          (element as HTMLInputElement).value) ||
        (!element.matches('select, textarea') && tidy(content(element))) ||
        ['title', 'placeholder', 'name', 'id', 'data-testid'].map((key) => element.getAttribute(key)).find(Boolean) ||
        element.classList[0] ||
        element.localName;
      return name.slice(0, MAX_LENGTH).trim();
    },
    ofContainer(element) {
      // biome-ignore lint/performance/useDomNodeTextContent: only the text that is shown, in its lines
      const firstLine = (): string => tidy((element as HTMLElement).innerText?.trim().split(/[\n\t]/)[0]);
      return (label(element) || tidy(headingIn(element)?.textContent) || withoutAmounts(firstLine()))
        .slice(0, MAX_LENGTH)
        .trim();
    },
    headingIn,
    parentOf: (element) =>
      element.assignedSlot ?? element.parentElement ?? (element.getRootNode() as ShadowRoot).host ?? null,
    walk: (visit) => walk(document.body ?? document, visit),
  };
}
