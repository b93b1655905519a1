import { always } from './always.ts';
import { crash } from './crash.ts';
import { eventually } from './eventually.ts';
import { hang } from './hang.ts';
import { mayChange } from './may-change.ts';
import type { Oracle } from './oracle.ts';
import { schema } from './schema.ts';

/** On in every run, unless `mute` names them. */
export const builtInOracles: readonly Oracle[] = [crash, hang, always, eventually, schema, mayChange];
