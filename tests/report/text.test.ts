import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { oneLine, printable, slug } from '../../packages/core/src/lib/text.ts';
import { junitXml } from '../../packages/core/src/report/junit.ts';
import { code, fenced, prose, table } from '../../packages/core/src/report/markdown.ts';
import { fold, stepLines } from '../../packages/core/src/report/steps.ts';
import { titleFor } from '../../packages/core/src/runner/titles.ts';
import { validateJunit, xpath } from '../runner/support.ts';

const PIECES = [
  ...[']]>', ']]', '<![CDATA[', '<b>', '</td>', '&amp;', '&#0;', '&x;', '"', "'", '\\', '\\|', '|', '../', '/'],
  ...['\x1b[31m', '\x1b]0;title\x07', '\0', '\r', '\n', '\t', '\x7f', '\x9b', '\ud800', '\uffff', '\u202e'],
  ...[
    '`',
    '```',
    '*',
    '_',
    '~~',
    '# ',
    '- ',
    '1. ',
    '> ',
    '[a](b)',
    '![a](b)',
    'http://a.b',
    'www.a.b',
    '@all',
    'a@b.c',
  ],
  ...['산적', '😀', ' ', 'a'],
];
const hostile = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 }).map((pieces) => pieces.join(''));
const seeded = { seed: 1, numRuns: 1000 };
const tagsIn = (markdown: string) => [...(marked.parse(markdown) as string).matchAll(/<(\w+)/g)].map(([, tag]) => tag);

test('any text gives valid JUnit, and reads back as it was', { tags: ['xmllint'] }, () => {
  const texts = fc.sample(hostile, seeded);
  const tests = texts.map((text) => ({
    file: text,
    titles: [text],
    outcome: 'failed' as const,
    ms: 1,
    errors: [{ message: text, name: text }],
    runs: [],
  }));
  validateJunit(junitXml({ runner: 'vitest', tests }, '/', '/'));

  const all = texts.join('');
  const title = 'a &amp; &x; &#0; <b> "c" ]]>';
  const xml = junitXml(
    { runner: 'vitest', tests: [{ ...tests[0], titles: [title], errors: [{ message: all, stack: all }] }] },
    '/',
    '/',
  );
  expect(xpath(xml, '//testcase/@name')).toBe(title);
  expect(xpath(xml, '//failure').trim()).toBe(printable(all).trim());
});

test('any text stays text in markdown', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      expect(tagsIn(`${prose(text)} x`)).toEqual(['p']);
      expect(tagsIn(`x ${code(text)}`)).toEqual(['p', 'code']);
      expect(tagsIn(fenced(text))).toEqual(['pre', 'code']);
      const cells = tagsIn(table(['a', 'b', 'c'], [[prose(text), code(text), '**z**']]));
      expect(cells.slice(-5)).toEqual(['td', 'td', 'code', 'td', 'strong']);
    }),
    seeded,
  );
});

test('no text can move a terminal, or leave its folder as a file name', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      expect(oneLine(text)).not.toMatch(/[\p{Cc}\p{Cs}\u202e]/u);
      expect(slug(text.repeat(100))).toMatch(/^[\p{L}\p{N}-]{0,48}$/u);
    }),
    seeded,
  );
  expect(printable('\x1b[31mred\x1b[0m\0')).toBe('red\\u0000');
  expect(slug('../산적 6명 처치')).toBe('산적-6명-처치');
});

test('repeats fold into one line with their net change, and a long way fits a screen', () => {
  const step = (number: number, label: string, changes = []) => ({
    number,
    label,
    action: { kind: label },
    by: 'planner' as const,
    changes,
  });
  const blows = [0, 1, 2].map((kills) =>
    step(kills + 2, 'attack', [{ path: 'quest.kills', before: kills, after: kills + 1 }]),
  );
  expect(stepLines([step(1, 'talk'), ...blows, step(5, 'turnIn')], '<- here', ['quest.kills'])).toEqual([
    '1   talk',
    '2   attack  x3             kills 0 -> 3',
    '5   turnIn                 <- here',
  ]);
  const wandering = Array.from({ length: 5000 }, (_, index) => step(index + 1, `go ${index % 2}`));
  expect(fold(wandering)).toHaveLength(5000);
  expect(stepLines(wandering, '<- here')).toHaveLength(12);
});

test.each([
  ['kill $count $foe.name', { count: 6, foe: { name: 'wolves' } }, 'kill 6 wolves'],
  ['%s then %j (%#) 100%%', ['a', { b: 1 }], 'a then {"b":1} (0) 100%'],
  ['earn $5 from $nobody', {}, 'earn $5 from $nobody'],
])('the title %s takes its row', (template, row, title) => {
  expect(titleFor(template, row, 0)).toBe(title);
});
