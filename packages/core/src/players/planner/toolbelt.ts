import type { Body } from '../../contract/state-reader.ts';
import { EMPTY_HAND } from '../../perception/english/keys.ts';
import { names } from '../../perception/english/names.ts';
import { isCarrier, isCommonVerb, isWasteful } from '../../perception/english/verbs.ts';
import { wordsIn } from '../../perception/english/words.ts';
import type { ResourceDelta } from './resources.ts';

/**
 * In many games a click means "use what is in hand on this". This learns which controls take up a tool, and which the
 * tool is applied to, so that "water" and "carrot" can be one option. Controls go by their labels.
 */
export class Toolbelt {
  /** The tool that each takes up, or false once it was seen to do something else. */
  private readonly pickers = new Map<string, string | false>();
  private readonly toolAreas = new Set<string | undefined>();
  private readonly firstSeenIn = new Map<string, string | undefined>();
  private readonly everywhere = new Set<string>();

  picks(control: string): string | undefined {
    return this.pickers.get(control) || undefined;
  }

  /** What is also on offer where there are no tools, such as "Next day", does the same whatever is in hand. */
  takesTool(control: string, area: string | undefined): boolean {
    return this.toolAreas.has(area) && !this.everywhere.has(control) && !this.pickers.get(control) && !hasVerb(control);
  }

  see(control: string, area: string | undefined): void {
    if (this.toolAreas.has(area)) return;
    if (!this.firstSeenIn.has(control)) this.firstSeenIn.set(control, area);
    if (this.firstSeenIn.get(control) !== area || this.toolAreas.size > 0) this.everywhere.add(control);
  }

  learn(control: string, start: Body, end: Body, { changes }: ResourceDelta): void {
    const onlyPicked =
      start.place === end.place &&
      [...changes.keys()].every(({ field }) => names('tool', field) || /mode/i.test(field));
    if (start.place !== end.place) this.everywhere.add(control);
    const known = this.picks(control);
    if (known && !(onlyPicked && known === end.tool)) this.pickers.set(control, false);
    if (!onlyPicked || start.tool === end.tool || end.tool === undefined) return;
    this.toolAreas.add(end.place);
    for (const [other, area] of this.firstSeenIn) if (!this.toolAreas.has(area)) this.everywhere.add(other);
    // A control that fills an empty hand may also be a target, so only a swap of tools marks it as a picker.
    const swapped = !EMPTY_HAND.test(start.tool ?? '') && !EMPTY_HAND.test(end.tool);
    if (swapped && !this.pickers.has(control)) this.pickers.set(control, end.tool);
  }
}

/** "click Sell" says what it does, and "click Carrot" leaves that to the tool. */
function hasVerb(control: string): boolean {
  const [kind = '', ...rest] = control.split(' ');
  const [first = ''] = wordsIn(rest.join(' '));
  return !isCarrier(kind) || isCommonVerb(first) || isWasteful(first);
}
