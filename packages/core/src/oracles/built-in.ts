import { acceptedChecks } from '../agent/model/checks/oracle.ts';
import { always } from './always.ts';
import { amounts } from './amounts.ts';
import { askedFor } from './asked-for.ts';
import { count } from './count.ts';
import { crash } from './crash.ts';
import { documented } from './documented.ts';
import { documentedOrder } from './documented-order.ts';
import { doubleReward } from './double-reward.ts';
import { eventually } from './eventually.ts';
import { freeLoop } from './free-loop.ts';
import { frozen } from './frozen.ts';
import { goalCount } from './goal-count.ts';
import { hang } from './hang.ts';
import { listed } from './listed.ts';
import { mayChange } from './may-change.ts';
import { miscount } from './miscount.ts';
import { oddOneOut } from './odd-one-out.ts';
import { oneSided } from './one-sided.ts';
import type { Oracle } from './oracle.ts';
import { position } from './position.ts';
import { prerequisite } from './prerequisite.ts';
import { refusal } from './refusal.ts';
import { schema } from './schema.ts';
import { slow } from './slow.ts';
import { spoiler } from './spoiler.ts';
import { trapped } from './trapped.ts';
import { undead } from './undead.ts';
import { undo } from './undo.ts';
import { value } from './value.ts';
import { wording } from './wording.ts';

/** On in every run, unless `mute` names them. */
export const builtInOracles: readonly Oracle[] = [
  crash,
  hang,
  always,
  eventually,
  schema,
  mayChange,
  count,
  miscount,
  value,
  undead,
  position,
  refusal,
  doubleReward,
  freeLoop,
  undo,
  prerequisite,
  askedFor,
  amounts,
  listed,
  oneSided,
  oddOneOut,
  wording,
  spoiler,
  frozen,
  trapped,
  goalCount,
  documented,
  documentedOrder,
  slow,
  acceptedChecks,
];
