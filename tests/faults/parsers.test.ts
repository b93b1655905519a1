import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson, writeJson } from '../../packages/adapters/src/wire/json.ts';
import { splitPath } from '../../packages/core/src/lib/paths.ts';
import { withoutOwnFrames } from '../../packages/core/src/lib/stack.ts';
import { lineByLine } from '../../packages/core/src/lib/stored-file.ts';
import { nounsIn, sentencesIn, tokensIn } from '../../packages/core/src/perception/english/words.ts';
import { passagesIn } from '../../packages/core/src/perception/passages.ts';
import { titleFor } from '../../packages/core/src/runner/titles.ts';

const seeded = { seed: 1, numRuns: 400 };
const PIECES = [
  ...'|#*-[].$%\\(",:/ \n\t검\0\ud800',
  '---',
  '1',
  '1,000',
  '2.5',
  'six ',
  'The ',
  'potion ',
  'costs ',
  'gold',
  '    at ',
  'constructor',
  '%s',
];
const soup = fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: 'max' }).map((pieces) => pieces.join(''));

const READERS = {
  docs: (text) => passagesIn('design.md', text),
  nouns: nounsIn,
  sentences: sentencesIn,
  tokens: tokensIn,
  paths: splitPath,
  stacks: withoutOwnFrames,
  titles: (text) => titleFor(text, { gold: 1 }, 0),
};

test.each(Object.entries(READERS))('no text makes the reader of %s throw', (_, read) => {
  fc.assert(
    fc.property(soup, (text) => void read(text)),
    seeded,
  );
});

test('splitting into sentences loses nothing but white space', () => {
  const bare = (text) => text.replace(/\s/g, '');
  fc.assert(
    fc.property(soup, (text) => bare(sentencesIn(text).join('')) === bare(text)),
    seeded,
  );
});

test('what the wire and the stored files write, they read back', () => {
  fc.assert(
    fc.property(fc.json(), soup, (json, text) => {
      const data = JSON.parse(JSON.stringify({ text, steps: [{ text }, JSON.parse(json)] }));
      expect(parseJson(writeJson(data))).toEqual(data);
      expect(JSON.parse(lineByLine(data))).toEqual(data);
    }),
    seeded,
  );
});
