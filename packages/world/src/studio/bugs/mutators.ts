import type { Dice } from '../dice.ts';
import type { Blueprint, Effect, Rule, Test } from '../rules/blueprint.ts';
import { effectText, operandText, testText } from '../rules/phrases.ts';

export const DIFFICULTIES = ['easy', 'medium', 'hard'] as const;
export type Difficulty = (typeof DIFFICULTIES)[number];

/** A rule gone wrong, and how, in words that follow the rule's name. */
export interface Mutant {
  change: Partial<Rule>;
  fault: string;
}

interface Mutator {
  /** Easy shows in one observation, medium in one step held against the rules, and hard only over several steps. */
  difficulty: Difficulty;
  mutants(rule: Rule, game: Blueprint, dice: Dice): Mutant[];
}

const slip = (value: number, dice: Dice): number =>
  Math.sign(value) *
  dice.pick([Math.abs(value) + 1, Math.abs(value) * 2, Math.abs(value) + 5, Math.ceil(Math.abs(value) / 2)]);

/** A mutator that rewrites one effect. `rewrite` gives undefined where it does not apply. */
function ofEffect(
  difficulty: Difficulty,
  rewrite: (effect: Effect, game: Blueprint, dice: Dice) => [Effect[], string] | undefined,
): Mutator {
  return {
    difficulty,
    mutants: ({ effects }, game, dice) =>
      effects.flatMap((effect, at) => {
        const [instead, fault] = rewrite(effect, game, dice) ?? [];
        return instead && fault ? [{ change: { effects: effects.toSpliced(at, 1, ...instead) }, fault }] : [];
      }),
  };
}

const replaced = (effect: Effect, change: Partial<Effect>): [Effect[], string] => [
  [{ ...effect, ...change }],
  `should ${effectText(effect)}, but will instead ${effectText({ ...effect, ...change })}`,
];

/** A mutator that rewrites one match of `pattern` in what a rule says. */
function ofText(
  pattern: (game: Blueprint) => RegExp,
  rewrite: (found: string, game: Blueprint, dice: Dice) => string,
): Mutator {
  return {
    difficulty: 'easy',
    mutants: ({ say }, game, dice) =>
      [...say.matchAll(pattern(game))].map(({ 0: found, index }) => {
        const wrong = say.slice(0, index) + rewrite(found, game, dice) + say.slice(index + found.length);
        return { change: { say: wrong }, fault: `says "${wrong}" instead of "${say}"` };
      }),
  };
}

const effectsOf = ({ rules }: Blueprint): Effect[] => rules.flatMap(({ effects }) => effects);
const orNone = <T>(items: T[], dice: Dice): T | undefined => (items.length > 0 ? dice.pick(items) : undefined);
const misspelt = (path: string): string => path.replace(/(\p{L})([^\p{L}]*)$/u, '$1$1$2');

/** For each parameter of the game's actions, the things in the state that it names. */
function nameGroups({ rules, start }: Blueprint): string[][] {
  const things = JSON.stringify(start);
  const groups = new Map<string, Set<string>>();
  for (const [param, value] of rules.flatMap(({ action }) => Object.entries(action ?? {}))) {
    if (param === 'kind' || typeof value !== 'string' || !things.includes(`"${value}"`)) continue;
    groups.set(
      param,
      (groups.get(param) ?? new Set<string>()).add(value.replaceAll('_', ' ').replace(/[^\p{L} ]/gu, '')),
    );
  }
  return [...groups.values()].map((names) => [...names].filter(Boolean)).filter((names) => names.length > 1);
}

function shifted(test: Test, by: number): Test | undefined {
  const { value } = test;
  if (!/[<>]/.test(test.is)) return undefined;
  if (typeof value === 'object') return { ...test, value: { ...value, plus: (value.plus ?? 0) + by } };
  return { ...test, value: Number(value) + by };
}

/** The slips of programmers and writers, as in mutation testing. None was chosen for what an oracle can see. */
export const MUTATORS: Record<string, Mutator> = {
  'wrong amount': ofEffect('medium', (effect, _, dice) => {
    const { value } = effect;
    if (typeof value === 'number' && value !== 0) return replaced(effect, { value: slip(value, dice) });
    return typeof value === 'object'
      ? replaced(effect, { value: { ...value, times: slip(value.times ?? 1, dice) } })
      : undefined;
  }),
  'wrong sign': ofEffect('medium', (effect) =>
    effect.op === 'add' && typeof effect.value === 'number' ? replaced(effect, { value: -effect.value }) : undefined,
  ),
  'lost effect': ofEffect('medium', (effect) => [[], `fails to ${effectText(effect)}`]),
  'wrong target': ofEffect('medium', (effect, game, dice) => {
    const [type] = effect.path.split('.');
    const alike = effectsOf(game).filter(
      ({ op, path, value }) =>
        op === effect.op && typeof value === typeof effect.value && path !== effect.path && path.startsWith(`${type}.`),
    );
    const other = orNone(alike, dice);
    return other && replaced(effect, { path: other.path });
  }),
  'wrong value': ofEffect('medium', (effect, game, dice) => {
    if (typeof effect.value !== 'string') return undefined;
    const other = orNone(
      effectsOf(game).filter(({ path, value }) => path === effect.path && value !== effect.value),
      dice,
    );
    return other && replaced(effect, { value: other.value });
  }),
  'lost limit': ofEffect('medium', ({ min, max, wrap, ...unbounded }) => {
    const limit = min ?? max ?? wrap;
    if (limit === undefined) return undefined;
    return [
      [unbounded],
      `lets ${unbounded.path} ${wrap ? 'run on without wrapping at' : 'go past its limit of'} ${operandText(limit)}`,
    ];
  }),
  'dangling name': ofEffect('easy', (effect) => [
    [{ ...effect, path: misspelt(effect.path) }],
    `crashes the game, because ${effect.path} is misspelt`,
  ]),
  'lost check': {
    difficulty: 'medium',
    mutants: ({ needs }) =>
      needs.map(({ test }, at) => ({
        change: { needs: needs.toSpliced(at, 1) },
        fault: `is allowed without ${testText(test)}`,
      })),
  },
  'lost condition': {
    difficulty: 'hard',
    // A move's first condition tells it from the other rules for the same action.
    mutants: ({ when, action }) =>
      when
        .map((test, at) => ({
          change: { when: when.toSpliced(at, 1) },
          fault: `happens even without ${testText(test)}`,
        }))
        .slice(action ? 1 : 0),
  },
  'off by one': {
    difficulty: 'hard',
    mutants({ needs, when, action }, _, dice) {
      const by = dice.pick([-1, 1]);
      const tests = action ? needs.map(({ test }) => test) : when;
      return tests.flatMap((right, at) => {
        const test = shifted(right, by);
        if (!test) return [];
        const change = action
          ? { needs: needs.map((one, index) => (index === at ? { ...one, test } : one)) }
          : { when: when.with(at, test) };
        return [{ change, fault: `checks ${testText(test)} instead of ${testText(right)}` }];
      });
    },
  },
  'paid before the check': {
    difficulty: 'medium',
    mutants: ({ needs, effects }) =>
      effects.flatMap((effect, at) => {
        if (needs.length === 0 || effect.op !== 'add' || !(Number(effect.value) < 0)) return [];
        return [
          {
            change: { upfront: [effect], effects: effects.toSpliced(at, 1) },
            fault: `will ${effectText(effect)} even when it is refused`,
          },
        ];
      }),
  },
  'stray effect': {
    difficulty: 'hard',
    mutants({ effects }, game, dice) {
      const stray = orNone(
        effectsOf(game).filter(({ path }) => !effects.some((own) => own.path === path)),
        dice,
      );
      return stray
        ? [
            {
              change: { effects: [...effects, stray] },
              fault: `will also ${effectText(stray)}, which belongs to another rule`,
            },
          ]
        : [];
    },
  },
  'dead rule': {
    difficulty: 'hard',
    mutants: ({ action, effects }) =>
      action || effects.length === 0 ? [] : [{ change: { after: [] }, fault: 'never happens' }],
  },
  'wrong number in text': ofText(
    () => /(?<![\w.])[1-9]\d*/g,
    (found, _, dice) => String(slip(Number(found), dice)),
  ),
  'wrong name in text': ofText(
    (game) => new RegExp(`(?<![\\w.])(?:${nameGroups(game).flat().join('|') || '$^'})(?![\\w}]|\\.\\w)`, 'g'),
    (found, game, dice) =>
      orNone(
        nameGroups(game)
          .find((names) => names.includes(found))
          ?.filter((name) => name !== found) ?? [],
        dice,
      ) ?? found,
  ),
  'broken placeholder': ofText(
    () => /\{[^}]+\}/g,
    (found, _, dice) => dice.pick([misspelt(found), found.replace('}', '')]),
  ),
};
