import { expect, test } from 'vitest';
import { hunted, said, toy } from './toy.ts';

const saying = async (text) => said(await hunted(toy({}, { greet: () => text }), { suspect: ['text'] }));

test.each([`$\{x}`, `$\{name}`, '{{x}}', '{{ name }}', '{name}'])(
  'the placeholder %s is garbled text',
  async (mark) => {
    expect(await saying(`Hail, ${mark}!`)).toEqual(['suspected text']);
  },
);

test('one letter in single braces is a symbol', async () => {
  expect(await saying('It costs {G}.')).toEqual([]);
});
