import type { Oracle } from '../contract/oracle.ts';
import { count } from './inferred/count.ts';
import { deadEnd } from './inferred/dead-end.ts';
import { doubleReward } from './inferred/double-reward.ts';
import { freeLoop } from './inferred/free-loop.ts';
import { garbledText } from './inferred/garbled-text.ts';
import { missingFile } from './inferred/missing-file.ts';
import { notANumber } from './inferred/not-a-number.ts';
import { heavyFrames, pileUp } from './inferred/pile-up.ts';
import { outOfBounds } from './inferred/position.ts';
import { skippedPrerequisite } from './inferred/prerequisite.ts';
import { range } from './inferred/range.ts';
import { costlyRefusal } from './inferred/refusal.ts';
import { slow } from './inferred/slow.ts';
import { staleNumber } from './inferred/stale-number.ts';
import { statedAmount } from './inferred/stated-amount.ts';
import { changedTotal } from './inferred/totals/totals.ts';
import { lingeringBonus, lossySave, unfreshRestart } from './inferred/undo.ts';
import { vanishedThing } from './inferred/vanished-thing.ts';
import { always } from './stated/always.ts';
import { crash } from './stated/crash.ts';
import { eventually } from './stated/eventually.ts';
import { hang } from './stated/hang.ts';
import { mayChange } from './stated/may-change.ts';
import { schema } from './stated/schema.ts';

const STATED = [crash, hang, always, eventually, schema, mayChange];

/** These draw no false report in `npm run bench -- suspicions`. One that is wrong more than once in ten is on request. */
const BY_DEFAULT = [changedTotal, count, notANumber, slow, missingFile, staleNumber, pileUp, heavyFrames];

const ON_REQUEST = [
  range,
  outOfBounds,
  costlyRefusal,
  doubleReward,
  freeLoop,
  lossySave,
  unfreshRestart,
  lingeringBonus,
  vanishedThing,
  skippedPrerequisite,
  deadEnd,
  garbledText,
  statedAmount,
];

/** They watch every run, unless `mute` names their kind. */
export const builtInOracles: readonly Oracle[] = [
  ...STATED,
  ...BY_DEFAULT,
  ...ON_REQUEST.map((oracle) => ({ ...oracle, onRequest: true })),
];
