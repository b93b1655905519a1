import type { Json } from '../../contract/game.ts';
import type { Oracle } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { Trail } from '../../contract/trail.ts';
import { isRecord, type JsonRecord } from '../../lib/paths.ts';
import { startOf } from '../../lib/text.ts';
import { anyOf } from '../../perception/english/lexicon.ts';
import { Deeds } from './reading/deed.ts';
import { eachValue } from './reading/lookup.ts';

const HIDING = /^(?:hidden|isHidden|concealed|revealed|visible|isVisible|open|isOpen|opened|closed)$/;
const CONTENTS = ['contents', 'contains', 'items', 'inside', 'loot'];
const isHearsay = anyOf('talk ask read hint say choose listen help quest journal');
const takes = anyOf('take get pick grab');
const MOST_HIDDEN = 200;

/** Text that names a thing which is still hidden, or that still shows one which the player has carried off. */
export const spoiler: Oracle = {
  name: 'spoiler',
  watch(context) {
    const deeds = Deeds.of(context);
    const hidden = new Trail<string[]>();
    /** Things that lay in more than one, so that taking one leaves the description true. */
    const plentiful = new Set<string>();
    return (step, report) => {
      const before = hidden.at(step.before);
      const stale =
        before === undefined ||
        step.changes.some(
          ({ keys, before, after }) => HIDING.test(String(keys.at(-1))) || hides(before) || hides(after),
        );
      const now = stale ? hiddenIn(step.state) : before;
      hidden.set(step, now);
      const deed = deeds.at(step);
      const [gain] = takes(deed.verb) ? deed.gains : [];
      if (gain && step.before && deeds.at(step.before).gains.some(({ account }) => account === gain.account))
        plentiful.add(gain.thing);
      if (step.text === '' || step.rejected || isHearsay(deed.verb)) return;

      const text = now.length > 0 ? spoken(step.text.replace(/["“][^"”]*["”]/g, '')) : '';
      for (const name of now) {
        if (
          !text.includes(spoken(name)) ||
          before?.includes(name) === false ||
          deed.targets.includes(name) ||
          !step.before
        )
          continue;
        const [expected, observed] = ['no word of it until it is found', `"${startOf(step.text, 200)}"`];
        report(
          {
            kind: 'text',
            status: 'suspected',
            title: `the text names the ${name}, which is still hidden`,
            cause: `hidden ${name}`,
            expected,
            observed,
          },
          { unless: () => isCommonKnowledge(step, name) },
        );
      }
      const taken = takenSinceSameText(step);
      if (taken === undefined) return;
      report(
        {
          kind: 'text',
          status: 'suspected',
          title: `the text still shows the ${taken}, which the player took`,
          cause: `stale ${deed.verb}`,
          observed: `"${startOf(step.text, 200)}"`,
        },
        { unless: () => plentiful.has(taken) },
      );
    };

    function takenSinceSameText(last: Step<unknown>): string | undefined {
      const { perception } = context;
      const text = last.text;
      let taken: string | undefined;
      if (takes(deeds.at(last).verb) || deeds.at(last).gains.length > 0) return undefined;
      for (let step = last.before; step && last.number - step.number < 8; step = step.before) {
        const { verb, gains, losses } = deeds.at(step);
        if (losses.some(({ role }) => role === 'item')) return undefined;
        if (perception.place(step) !== perception.place(last)) continue;
        if (taken !== undefined && step.text === text) {
          return listedElsewhere(last.state, taken) ? undefined : taken;
        }
        const gain = takes(verb)
          ? gains.find(({ role, thing }) => role === 'item' && spoken(text).includes(spoken(thing)))
          : undefined;
        taken ??= gain?.thing;
      }
      return undefined;
    }
  },
};

function spoken(text: string): string {
  return ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim()} `;
}

function listedElsewhere(state: unknown, name: string): boolean {
  let lying = false;
  eachValue(state as Json, '', (value, path, key) => {
    lying ||=
      (value === name || (key === name && value !== 0)) && /ground|floor|deck|room|here|contents|deposit/i.test(path);
  });
  return lying;
}

function isShut(record: JsonRecord): boolean {
  return record.open === false || record.isOpen === false || record.opened === false || record.closed === true;
}

function isConcealed(record: JsonRecord): boolean {
  return (
    record.hidden === true ||
    record.isHidden === true ||
    record.concealed === true ||
    record.revealed === false ||
    record.visible === false ||
    record.isVisible === false
  );
}

function hides(subtree: Json | undefined): boolean {
  return typeof subtree === 'object' && subtree !== null && hiddenIn(subtree).length > 0;
}

const readings = new WeakMap<object, string[]>();
const NOTHING: string[] = [];

/** Each subtree is read once, however many steps share it. */
function hiddenIn(value: unknown, key = ''): string[] {
  if (typeof value !== 'object' || value === null) return NOTHING;
  let names = readings.get(value);
  if (names) return names;
  const nameOf = (thing: Json, fallback = ''): string =>
    String(isRecord(thing) ? (thing.name ?? thing.id ?? fallback) : (thing ?? ''));
  const own: string[] = [];
  if (isRecord(value) && isConcealed(value) && !/ui|menu|panel|dialog|button|map/i.test(key))
    own.push(nameOf(value, key));
  for (const contents of isRecord(value) && isShut(value) && !/shop|store|menu|inventory|bag/i.test(key)
    ? CONTENTS
    : []) {
    const inside = (value as JsonRecord)[contents];
    if (Array.isArray(inside)) own.push(...inside.map((item) => nameOf(item)));
  }
  for (const [name, child] of Object.entries(value)) own.push(...hiddenIn(child, Array.isArray(value) ? key : name));
  names = own.length > 0 ? own.filter((name) => /\p{L}{3}/u.test(name)).slice(0, MOST_HIDDEN) : NOTHING;
  readings.set(value, names);
  return names;
}

/** The name also stands in the open: another such thing is in sight, or a quest asks for it. */
function isCommonKnowledge(step: Step<unknown>, name: string): boolean {
  const inTheOpen = (value: Json | undefined, key: string): boolean => {
    if (/^(?:requires?|needs?|key|keyId|unlock\w*|location|in)$/i.test(key)) return false;
    if (typeof value === 'string') return spoken(value).includes(spoken(name));
    if (typeof value !== 'object' || value === null || (isRecord(value) && isConcealed(value))) return false;
    const shut = isRecord(value) && isShut(value);
    return Object.entries(value).some(
      ([inner, child]) =>
        !(shut && CONTENTS.includes(inner)) && ((inner === name && !isRecord(child)) || inTheOpen(child, inner)),
    );
  };
  return inTheOpen(step.state as Json, '');
}
