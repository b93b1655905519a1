import { acceptedChecks } from '../agent/model/checks/oracle.ts';
import { always } from './always.ts';
import { amounts } from './amounts.ts';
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
import { oddOneOut } from './odd-one-out.ts';
import type { Oracle } from './oracle.ts';
import { position } from './position.ts';
import { prerequisite } from './prerequisite.ts';
import { refusal } from './refusal.ts';
import { schema } from './schema.ts';
import { slow } from './slow.ts';
import { spoiler } from './spoiler.ts';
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
  value,
  position,
  refusal,
  doubleReward,
  freeLoop,
  undo,
  prerequisite,
  amounts,
  listed,
  oddOneOut,
  wording,
  spoiler,
  frozen,
  goalCount,
  documented,
  documentedOrder,
  slow,
  acceptedChecks,
];
