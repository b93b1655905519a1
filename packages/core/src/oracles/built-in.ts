import type { Oracle } from '../contract/oracle.ts';
import { amounts } from './inferred/amounts.ts';
import { askedFor } from './inferred/asked-for.ts';
import { count } from './inferred/count.ts';
import { documented } from './inferred/documented.ts';
import { documentedOrder } from './inferred/documented-order.ts';
import { doubleReward } from './inferred/double-reward.ts';
import { freeLoop } from './inferred/free-loop.ts';
import { frozen } from './inferred/frozen.ts';
import { goalCount } from './inferred/goal-count.ts';
import { listed } from './inferred/listed.ts';
import { miscount } from './inferred/miscount.ts';
import { oddOneOut } from './inferred/odd-one-out.ts';
import { oneSided } from './inferred/one-sided.ts';
import { position } from './inferred/position.ts';
import { prerequisite } from './inferred/prerequisite.ts';
import { refusal } from './inferred/refusal.ts';
import { slow } from './inferred/slow.ts';
import { spoiler } from './inferred/spoiler.ts';
import { trapped } from './inferred/trapped.ts';
import { undead } from './inferred/undead.ts';
import { undo } from './inferred/undo.ts';
import { value } from './inferred/value.ts';
import { wording } from './inferred/wording.ts';
import { always } from './stated/always.ts';
import { crash } from './stated/crash.ts';
import { eventually } from './stated/eventually.ts';
import { hang } from './stated/hang.ts';
import { mayChange } from './stated/may-change.ts';
import { schema } from './stated/schema.ts';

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
];
