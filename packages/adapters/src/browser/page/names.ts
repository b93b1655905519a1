export interface Names {
  /** The accessible name, or failing that whatever the markup offers. */
  of(element: Element): string;
  /** What a card, row or group is called. */
  ofContainer(element: Element): string;
  /** What a thing that can be dragged is called. */
  ofPiece(element: Element): string;
  /** What a place to drop things is called, whatever lies there. */
  ofPlace(element: Element): string;
  headingIn(element: Element): Element | null;
  parentOf(element: Element): Element | null;
  /** Every element that a screen reader could reach, open shadow trees and same-origin iframes included. */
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
      tidy(labels.map((label) => content(label)).join(' ')) ||
      tidy(element.getAttribute('alt'))
    );
  }

  /** A tooltip is often a child of its control, and floats beside it. */
  function isTooltip(element: Element, position: string, control: Element): boolean {
    if (element.matches('[role=tooltip]')) return true;
    if (position !== 'absolute' && position !== 'fixed') return false;
    const [{ left, top, width, height }, box] = [element.getBoundingClientRect(), control.getBoundingClientRect()];
    const [x, y] = [left + width / 2, top + height / 2];
    // Text that is meant for screen readers alone is squeezed into a pixel.
    return width > 1 && (x < box.left || x > box.right || y < box.top || y > box.bottom);
  }

  // An iframe has classes of its own, so `instanceof` does not work here.
  function content(node: Element, control?: Element): string {
    const children = (node as HTMLSlotElement).assignedNodes?.({ flatten: true }) ?? node.childNodes;
    const parts = [...children].map((node) => {
      if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeType === Node.TEXT_NODE ? node.nodeValue : '';
      const child = node as Element;
      const { display, visibility, position } = getComputedStyle(child);
      if (control && isTooltip(child, position, control)) return '';
      if (display === 'none' || visibility === 'hidden' || child.matches('[aria-hidden=true], select, textarea'))
        return '';
      const own = child.getAttribute('aria-label') ?? child.getAttribute('alt');
      return own === null && display === 'inline' && child.localName !== 'br'
        ? content(child, control)
        : ` ${own ?? content(child, control)} `;
    });
    return parts.join('');
  }

  function walk(parent: ParentNode, visit: (element: Element) => void): void {
    for (let element = parent.firstElementChild; element; element = element.nextElementSibling) {
      if (element.getAttribute('aria-hidden') === 'true' || element.hasAttribute('inert')) continue;
      visit(element);
      if (element.shadowRoot) walk(element.shadowRoot, visit);
      const framed = element.localName === 'iframe' && (element as HTMLIFrameElement).contentDocument?.body;
      walk(framed && element.checkVisibility() ? framed : element, visit);
    }
  }

  const firstLine = (element: Element | null): string =>
    // biome-ignore lint/performance/useDomNodeTextContent: only the text that is shown, in its lines
    tidy((element as HTMLElement | null)?.innerText?.trim().split(/[\n\t]/)[0]);

  const names: Names = {
    of(element) {
      const name =
        label(element) ||
        (element.matches('input:is([type=button], [type=submit], [type=reset])') &&
          (element as HTMLInputElement).value) ||
        (!element.matches('select, textarea') && (tidy(content(element, element)) || tidy(content(element)))) ||
        ['title', 'placeholder', 'name', 'id', 'data-testid'].map((key) => element.getAttribute(key)).find(Boolean) ||
        element.classList[0] ||
        element.localName;
      return name.slice(0, MAX_LENGTH).trim();
    },
    ofContainer(element) {
      return (label(element) || tidy(headingIn(element)?.textContent) || withoutAmounts(firstLine(element)))
        .slice(0, MAX_LENGTH)
        .trim();
    },
    ofPiece: (element) => (label(element) || firstLine(headingIn(element))).slice(0, MAX_LENGTH) || names.of(element),
    ofPlace: (element) =>
      (label(element) || withoutAmounts(firstLine(headingIn(element)))).slice(0, MAX_LENGTH).trim() ||
      element.id ||
      Object.values((element as HTMLElement).dataset ?? {})
        .join(' ')
        .slice(0, MAX_LENGTH)
        .trim() ||
      element.classList[0] ||
      names.ofContainer(element) ||
      element.localName,
    headingIn,
    parentOf: (element) =>
      element.assignedSlot ??
      element.parentElement ??
      (element.getRootNode() as ShadowRoot).host ??
      element.ownerDocument.defaultView?.frameElement ??
      null,
    walk: (visit) => walk(document.body ?? document, visit),
  };
  return names;
}
