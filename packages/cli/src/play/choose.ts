import type { Action } from '@gametask/core/base';
import { isAction } from '@gametask/core/base';

export interface Offer {
  action: Action;
  label: string;
}

/** What a typed line means: one action, several that it could be, or why it is none. */
export function choose(line: string, offers: Offer[]): Action | Offer[] | string {
  if (line.startsWith('{')) return parsed(line);
  if (/^\d+$/.test(line)) return offers[Number(line) - 1]?.action ?? `Choose a number from 1 to ${offers.length}.`;
  const typed = line.toLowerCase().split(/\s+/);
  const exact = offers.find(({ label }) => label.toLowerCase() === typed.join(' '));
  const fitting = exact
    ? [exact]
    : offers.filter(({ label }) => typed.every((word) => label.toLowerCase().includes(word)));
  if (fitting.length === 0) return 'No action on offer has those words. Type one as JSON to send it anyway.';
  return fitting.length === 1 ? (fitting[0] as Offer).action : fitting;
}

function parsed(line: string): Action | string {
  try {
    const action: unknown = JSON.parse(line);
    return isAction(action) ? action : 'An action needs a "kind", such as {"kind": "wait"}.';
  } catch {
    return 'That is not JSON. An action looks like {"kind": "wait"}.';
  }
}
