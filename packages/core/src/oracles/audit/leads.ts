import { actionText, type Step } from '../../contract/step.ts';
import type { Book, Check, Lead, Row } from './book.ts';
import { alike, uneven } from './checks/alike.ts';
import { unaccounted } from './checks/amounts.ts';
import { bounds } from './checks/bounds.ts';
import { charged, gates } from './checks/gates.ts';
import { misnamed } from './checks/misnamed.ts';
import { doubled, misplaced } from './checks/misplaced.ts';
import { opposed } from './checks/opposed.ts';
import { overrun } from './checks/overrun.ts';
import { promised } from './checks/promised.ts';
import { stray } from './checks/stray.ts';
import { misquoted, told } from './checks/told.ts';
import { undying } from './checks/undying.ts';

/** Where several suspect one step, the first speaks for all. */
const CHECKS: Check[] = [
  charged,
  gates,
  misnamed,
  told,
  misquoted,
  bounds,
  overrun,
  undying,
  misplaced,
  doubled,
  alike,
  opposed,
  uneven,
  unaccounted,
  stray,
  promised,
];

export interface Suspicion {
  lead: Lead;
  step: Step<unknown>;
  /** The same lead at another step, as of a replay. */
  at(step: Step<unknown>): Lead | undefined;
}

/** One suspicion for each cause, at the step nearest a fresh game. */
export function suspicionsIn(book: Book): Suspicion[] {
  const rows = [...book.accepted, ...book.refused].sort((a, b) => a.step.number - b.step.number);
  const found = new Map<string, Suspicion>();
  const spoken = new Set<Row | string>();
  for (const judge of CHECKS.map((check) => check(book))) {
    const cases = rows.flatMap((row) => judge(row).map((lead) => ({ row, lead })));
    const fresh = cases.filter(({ row, lead }) => !spoken.has(`${row.label} ${lead.path}`));
    for (const { row, lead } of fresh) {
      if (found.has(lead.cause) || spoken.has(row)) continue;
      const at = (step: Step<unknown>): Lead | undefined =>
        step.passive || step.fault || actionText(step.action) !== row.label
          ? undefined
          : judge(book.read(step)).find(({ cause }) => cause === lead.cause);
      found.set(lead.cause, { lead, step: row.step, at });
      spoken.add(row);
    }
    for (const { row, lead } of cases) if (lead.path) spoken.add(`${row.label} ${lead.path}`);
  }
  return [...found.values()];
}
