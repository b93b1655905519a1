import type { Json } from '../../contract/game.ts';
import type { Oracle } from '../../contract/oracle.ts';
import { isRecord } from '../../lib/paths.ts';
import { shown } from '../evidence.ts';
import { Deeds } from './reading/deed.ts';
import { lookUp } from './reading/lookup.ts';

const GARBLED =
  /\bundefined\b(?! behaviou?r)|\bNaN\b|\[object \w+\]|\$\{\w[\w.]*\}|\{\{? ?[a-z]\w*(?:\.\w+)* ?\}|\{[a-z]\w*(?:\.\w+)+|(?<![\d\w])%[sd]\b|\b(?:the|an?|your|to) (?:null|nil|None)\b(?! and)/;
const STATED =
  /\b[Tt]he ((?:[\w-]+ )?[\w-]+) (?:is|are|stands|remains|stays) (?:now |still |already )?(open|closed|shut|locked|unlocked|lit|unlit|on|off|dead|alive)(?=[.!,;]|$)/g;

/** By the word in the text, the flags that would say the same and what they would hold. */
const FLAGS: Record<string, Record<string, boolean>> = {
  open: { open: true, opened: true, isOpen: true, closed: false },
  closed: { open: false, isOpen: false, closed: true },
  shut: { open: false, isOpen: false, closed: true },
  locked: { locked: true, isLocked: true, unlocked: false },
  unlocked: { locked: false, isLocked: false, unlocked: true },
  lit: { lit: true, isLit: true },
  unlit: { lit: false, isLit: false },
  on: { on: true, isOn: true },
  off: { on: false, isOn: false },
  dead: { alive: false, dead: true },
  alive: { alive: true, dead: false },
};
const CONTRARY: Record<string, RegExp> = {
  open: /^(?:closed|shut|locked|sealed)$/,
  closed: /^open$/,
  shut: /^open$/,
  locked: /^(?:open|unlocked)$/,
  unlocked: /^locked$/,
  on: /^off$/,
  off: /^on$/,
};

/** Text that is garbled, or that says of a thing the opposite of what the state says. */
export const wording: Oracle = {
  name: 'wording',
  watch(context) {
    const deeds = Deeds.of(context);
    return (step, report) => {
      const { text } = step;
      if (text === '') return;
      const garbled = GARBLED.exec(text);
      // A game may echo what it was sent.
      if (garbled && !JSON.stringify(step.action).includes(garbled[0])) {
        const observed = shown(text.slice(Math.max(0, garbled.index - 30), garbled.index + 25));
        const title = `the text shows "${garbled[0]}"`;
        report({ kind: 'text', status: 'suspected', title, cause: `${deeds.at(step).verb} ${garbled[0]}`, observed });
      }
      for (const [sentence, name = '', word = ''] of / (?:is|are|stands|remains|stays) /.test(text)
        ? text.matchAll(STATED)
        : []) {
        const lower = name.toLowerCase();
        const spellings = [...new Set([name, lower, lower.replace(' ', '_'), lower.replace(' ', '-')])];
        // Of several things with one name, any may be meant; and the text may tell of how it was before the step.
        const verdicts = [step.state, step.previous].flatMap((state) =>
          lookUp(state, spellings).map((hit) => ({ ...hit, agrees: agrees(hit.value, word) })),
        );
        const against = verdicts.find(({ agrees }) => agrees === false);
        if (!against || verdicts.some(({ agrees }) => agrees)) continue;
        const title = `the text says that the ${name} is ${word}, and the state does not`;
        const observed = `${against.path} ${shown(against.value)}`;
        report({ kind: 'text', status: 'suspected', title, cause: lower, expected: `"${sentence}"`, observed });
      }
    };
  },
};

function agrees(value: Json, word: string): boolean | undefined {
  const status = isRecord(value) ? (value.status ?? value.state) : value;
  if (typeof status === 'string' && (status === word || CONTRARY[word]?.test(status))) return status === word;
  if (!isRecord(value)) return undefined;
  const flag = Object.entries(FLAGS[word] ?? {}).find(([key]) => typeof value[key] === 'boolean');
  return flag && value[flag[0]] === flag[1];
}
