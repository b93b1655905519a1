/**
 * The program that runs inside the sandbox. Its value is one function from a JSON request to a JSON answer.
 * It ends by freezing everything that a rule can reach, so that only `memory` lasts from one step to the next.
 */
export const GUEST_PROGRAM = String.raw`(() => {
'use strict';
const NAMES = 'before,after,state,first,action,text,offers,offersBefore,refused,over,setup,delta,memory';
const MEMORY = NAMES.split(',').length - 1;
const MOST_MEMORY = 20000;
const MOST_READS = 200;
const { freeze } = Object;
const evaluate = eval;
const isObject = (value) => typeof value === 'object' && value !== null;
const rules = [];
let shown = {};
let scene;
// What the last call of same() found. No rule can read it.
let difference;

function revived(value) {
  if (!isObject(value)) return typeof value === 'string' && value.startsWith('\0number ') ? Number(value.slice(8)) : value;
  for (const key in value) value[key] = revived(value[key]);
  return freeze(value);
}

function patched(old, { whole, shape, parts }) {
  if (!parts) return revived(whole);
  let copy;
  if (Array.isArray(old)) (copy = old.slice()).length = shape;
  else copy = shape ? Object.fromEntries(shape.map((key) => [key, old[key]])) : { ...old };
  for (const [key, part] of parts) copy[key] = patched(old[key], part);
  return freeze(copy);
}

function functionOf(body, helpers) {
  const source = 'function (' + NAMES + ') {"use strict"; {' + helpers + '{' + body + '\n}}}';
  const made = evaluate('(' + source + ')');
  if (String(made) !== source) throw new SyntaxError('its brackets do not match');
  return freeze(made);
}

function testOf(code, helpers) {
  if (/^\s*(?:\w+|\([^()]*\))\s*=>/.test(code)) throw new SyntaxError('it is a function; write only its body, as in after.gold >= 0');
  try {
    return functionOf('return (' + code.replace(/;\s*$/, '') + '\n)', helpers);
  } catch (error) {
    if (!/\breturn\b/.test(code)) throw error;
    return functionOf(code, helpers);
  }
}

function namesOf({ before, after, first, action, text, offers, offersBefore, refused, over, setup }) {
  const delta = freeze((read) => (read(after) ?? 0) - (read(before) ?? 0));
  return [before, after, after, first, action, text, offers, offersBefore, refused, over, setup, delta, undefined];
}

function outcomeOf({ when, expect }, names, applying) {
  if (when && !when(...names)) return '-';
  applying?.();
  const answer = expect(...names);
  if (typeof answer === 'boolean') return answer ? 'h' : 'b';
  throw new TypeError('it gave ' + (isObject(answer) ? 'an object' : JSON.stringify(answer)) + ', not true or false');
}

// A rule that runs out of memory or stack is stopped for good, as one that runs too long is.
function passOnIfCostly(error) {
  if (error === null || error instanceof InternalError) throw error;
}

function remembered({ remember }, names) {
  remember(...names);
  const memory = JSON.stringify(names[MEMORY]);
  if (memory.length > MOST_MEMORY) throw new RangeError('its memory is over ' + MOST_MEMORY + ' characters');
  return memory;
}

function differenceOf(one, other) {
  if (one === other || Object.is(one, other)) return undefined;
  if (!isObject(one) || !isObject(other) || Array.isArray(one) !== Array.isArray(other)) return { path: '', one, other };
  const [keys, otherKeys] = [Object.keys(one), Object.keys(other)];
  for (const key of [...keys, ...otherKeys.filter((own) => !Object.hasOwn(one, own))]) {
    const inner = differenceOf(one[key], other[key]);
    if (inner) return { ...inner, path: (Array.isArray(one) ? '[' + key + ']' : '.' + key) + inner.path };
  }
  return undefined;
}

function identityOf(item) {
  const identity = item?.id ?? item?.uid ?? item?.uuid ?? item?.key ?? item?.name;
  return isObject(identity) ? undefined : identity;
}

function childOf(parent, name) {
  if (!isObject(parent)) return undefined;
  if (Object.hasOwn(parent, name) && (!Array.isArray(parent) || name === 'length')) return parent[name];
  const isIt = (label) => label !== undefined && String(label).toLowerCase() === name.toLowerCase();
  // By descriptor, so that the search for an item is no part of the evidence.
  const labelsOf = (item) => {
    const own = Object.fromEntries(Object.entries(Object.getOwnPropertyDescriptors(item)).map(([key, { value }]) => [key, value]));
    const title = [own.name, own.type, own.kind, own.species, own.label, own.title, own.text].find((text) => typeof text === 'string');
    return [identityOf(own), title, title + '#' + identityOf(own)];
  };
  const found = Object.values(parent).find((item) => (isObject(item) ? labelsOf(item).some(isIt) : Array.isArray(parent) && item === name));
  return found ?? (Array.isArray(parent) && /^\d+$/.test(name) ? parent[name] : undefined);
}

function watched(value, keys, note, views) {
  if (!isObject(value)) return value;
  const get = (copy, key) => {
    const own = copy[key];
    if (typeof key !== 'string' || typeof own === 'function') return own;
    const path = [...keys, Array.isArray(copy) && key !== 'length' ? '[' + (identityOf(own) ?? key) + ']' : key];
    if (isObject(own)) return watched(own, path, note, views);
    note(path, own);
    return own;
  };
  const set = () => {
    throw new TypeError('the state is read-only');
  };
  if (!views.has(value)) views.set(value, new Proxy(Array.isArray(value) ? [...value] : { ...value }, { get, set }));
  return views.get(value);
}

const requests = {
  define({ parts }) {
    const rule = {};
    for (const [part, code, helpers] of parts) {
      try {
        rule[part] = part === 'remember' ? functionOf(code, helpers) : testOf(code, helpers);
      } catch (error) {
        return { part, problem: error.message };
      }
    }
    return { id: rules.push(rule) - 1 };
  },
  // The state after is always made from the state before, so that === on their parts gives one answer on every visit.
  see({ back, forward, rest }) {
    const was = patched(shown.now, back);
    shown = { now: patched(was, forward), rest: patched(shown.rest, rest) };
    scene = { ...shown.rest, before: was.state, offersBefore: was.offers, after: shown.now.state, offers: shown.now.offers };
    return null;
  },
  judge({ ids, memories }) {
    const names = namesOf(scene);
    const changed = {};
    const outcomes = ids.map((id, index) => {
      if (id < 0) return '-';
      const rule = rules[id];
      const memory = memories[index] ?? '{}';
      let outcome = 'e';
      try {
        try {
          names[MEMORY] = rule.remember ? JSON.parse(memory) : undefined;
          outcome = outcomeOf(rule, names);
        } catch (error) {
          passOnIfCostly(error);
        }
        const next = rule.remember ? remembered(rule, names) : memory;
        if (next !== memory) changed[index] = next;
        return outcome;
      } catch (error) {
        passOnIfCostly(error);
        return 'e';
      }
    });
    return { outcomes: outcomes.join(''), changed };
  },
  foresee({ ids, memories, actions }) {
    const next = { ...scene, before: scene.after, offersBefore: scene.offers, text: '', refused: false };
    const known = ids.map((id, index) => (id >= 0 && rules[id].remember ? revived(JSON.parse(memories[index] ?? '{}')) : undefined));
    const wanted = [...ids.keys()].filter((index) => ids[index] >= 0);
    return actions.map((action) => {
      const names = namesOf({ ...next, action: revived(action) });
      return wanted.filter((index) => {
        names[MEMORY] = known[index];
        try {
          return rules[ids[index]].when(...names);
        } catch {}
      });
    });
  },
  explain({ id, memory = '{}' }) {
    const rule = rules[id];
    const reads = new Map();
    const found = new Set();
    const note = (keys, value) => {
      if (value !== undefined) found.add(keys.at(-1));
      reads.delete(keys.join('.'));
      reads.set(keys.join('.'), [keys, typeof value === 'string' ? JSON.stringify(value) : String(value)]);
    };
    const view = { ...scene };
    for (const name of ['before', 'after', 'first']) view[name] = watched(scene[name], [name], note, new Map());
    const names = namesOf(view);
    let problem, unlike;
    difference = undefined;
    try {
      if (rule.remember) names[MEMORY] = JSON.parse(memory);
      outcomeOf(rule, names, () => {
        reads.clear();
        difference = undefined;
      });
      unlike = difference && [difference.path, String(JSON.stringify(difference.one)), String(JSON.stringify(difference.other))];
      if (rule.remember) remembered(rule, [...namesOf(scene).slice(0, MEMORY), names[MEMORY]]);
    } catch (error) {
      problem = String(error?.message ?? error);
    }
    return { problem, unlike, reads: [...reads.values()].slice(-MOST_READS), found: [...found].slice(0, 10000) };
  },
};

globalThis.same = (one, other) => (difference = differenceOf(one, other)) === undefined;
globalThis.at = (value, path) =>
  [...path.matchAll(/\[([^\]]*)\]|[^.[]+/g)].reduce((parent, [whole, item]) => childOf(parent, item ?? whole), value);
globalThis.sum = (items, read = (item) => item) => Object.values(items).reduce((total, item) => total + read(item), 0);
// A state is frozen, and people sort its lists in passing.
for (const [name, copying] of [['sort', 'toSorted'], ['reverse', 'toReversed']]) {
  const inPlace = Array.prototype[name];
  Array.prototype[name] = function (compare) {
    return Reflect.set(this, 'length', this.length) ? inPlace.call(this, compare) : this[copying](compare);
  };
}
const hidden = [function* () {}, async () => {}, async function* () {}, [].values(), ''[Symbol.iterator]()];
hidden.push(new Map().keys(), new Set().keys(), ''.matchAll(/x/g), [].values().map(Number), Iterator.from({ next() {} }));
for (const name of ['Date', 'Promise', 'WeakRef', 'FinalizationRegistry', 'SharedArrayBuffer', 'eval']) delete globalThis[name];
Math.random = () => {
  throw new TypeError('a rule has no random numbers');
};
// JSON would keep an empty object in its place.
Set.prototype.toJSON = Map.prototype.toJSON = () => {
  throw new TypeError('a Set or a Map is not JSON, so use a list or an object');
};
const reached = new Set([globalThis, ...hidden]);
for (const value of reached) {
  if (!isObject(value) && typeof value !== 'function') continue;
  reached.add(Object.getPrototypeOf(freeze(value)));
  for (const key of Reflect.ownKeys(value)) {
    const { value: own, get, set } = Object.getOwnPropertyDescriptor(value, key);
    reached.add(own).add(get).add(set);
  }
}

return (json) => {
  const [name, request] = JSON.parse(json);
  return JSON.stringify(requests[name](request));
};
})()`;
