import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import {
  hideCredential,
  hideHeaders,
  redact,
  redactJson,
  revealJson,
  secret,
} from '../../packages/core/src/lib/secrets.ts';
import { clip, oneLine } from '../../packages/core/src/lib/text.ts';

test('a marked value is hidden under its name, and comes back for the game', () => {
  vi.stubEnv('CAMP_PASSWORD', 'correct "horse" & staple');
  const password = secret(process.env.CAMP_PASSWORD);
  const action = { kind: 'login', words: `me ${password}!`, [password]: [1, null] };
  const stored = redactJson(action);
  expect(stored).toEqual({ kind: 'login', words: 'me [secret:CAMP_PASSWORD]!', '[secret:CAMP_PASSWORD]': [1, null] });
  expect(revealJson(stored)).toEqual(action);
});

test('it is also hidden when encoded or cut short', () => {
  const token = secret('t0ken/"with"+odd=characters-0123456789', 'token');
  const forms = [
    JSON.stringify(token).slice(1, -1),
    encodeURIComponent(token),
    btoa(token).replace(/=/g, ''),
    token.slice(0, 25),
  ];
  expect(forms.map((form) => redact(`<${form}>`))).toEqual(Array(4).fill('<[secret]>'));
});

test('keys and auth headers are hidden, and no action can have them back', () => {
  vi.stubEnv('OPENAI_API_KEY', 'sk-from-the-shell');
  hideHeaders({
    Authorization: 'Bearer abcdef123456',
    Cookie: 'theme=dark; sid=cookie-value-1',
    Accept: 'application/json',
  });
  hideCredential('none');
  expect(redact('sk-from-the-shell abcdef123456 cookie-value-1 application/json dark none')).toBe(
    '[secret] [secret] [secret] application/json dark none',
  );
  expect(revealJson('[secret] [secret:OPENAI_API_KEY]')).toBe('[secret] [secret:OPENAI_API_KEY]');
});

test('a secret that is missing or too short to hide is refused by name', () => {
  expect(() => secret(undefined, 'PASSWORD')).toThrow('the secret "PASSWORD" is not set');
  expect(() => secret('ab')).toThrow('at least 4 characters');
});

test('secrets that begin alike, in any mix, leave no trace and come back whole', () => {
  const values = ['hunter', 'hunter2', 'hunter22-and-a-tail-that-never-occurs-alone', '(.*)+[$'].map((value) =>
    secret(value),
  );
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...values, ' ', 'hunt', '2')), (parts) => {
      const text = parts.join('');
      for (const value of values) expect(redact(text)).not.toContain(value);
      expect(revealJson(redact(text))).toBe(text);
    }),
    { seed: 1 },
  );
});

const eachByte = (mark) => (text) => Buffer.from(text).toString('hex').replace(/../g, `${mark}$&`);
const ENCODINGS = {
  url: encodeURIComponent,
  lowerUrl: (text) => encodeURIComponent(text).replace(/%../g, (byte) => byte.toLowerCase()),
  form: (text) => String(new URLSearchParams({ pw: text })),
  percent: eachByte('%'),
  python: eachByte('\\x'),
  json: JSON.stringify,
  ascii: (text) =>
    text.replace(/\W/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`),
  html: (text) => text.replace(/[&<"ä]/g, (mark) => `&${{ '&': 'amp', '<': 'lt', '"': 'quot', ä: 'auml' }[mark]};`),
  numbered: (text) => text.replace(/\W/gu, (mark) => `&#x${mark.codePointAt(0).toString(16)};`),
  base64: (text) => Buffer.from(text).toString('base64'),
  base64url: (text) => Buffer.from(text).toString('base64url'),
  hex: (text) => Buffer.from(text).toString('hex').toUpperCase(),
};

test('a secret is hidden under any two encodings, at any alignment, and a lookalike is left alone', () => {
  const value = secret('pä ss+&<"w%41\\n?>~😀rd', 'odd');
  const encoding = fc.constantFrom(...Object.keys(ENCODINGS));
  fc.assert(
    fc.property(fc.array(encoding, { minLength: 1, maxLength: 2 }), fc.nat(5), (names, offset) => {
      const encode = (text) => names.reduce((so, name) => ENCODINGS[name](so), `${'u'.repeat(offset)}:${text}:z`);
      expect(redact(`(${encode(value)})`)).toMatch(/^\(.*\[secret\].*\)$/);
      expect(redact(encode(`q${value.slice(1)}`))).toBe(encode(`q${value.slice(1)}`));
    }),
    { seed: 1, numRuns: 600 },
  );
});

test('only the encoded secret goes, also across wrapped lines and in another case', () => {
  const value = secret('Winter! 2027x', 'winter');
  expect(redact(`?a=%20&${new URLSearchParams({ pw: value })}&b=1`)).toBe('?a=%20&pw=[secret]&b=1');
  expect(redact(`Basic ${btoa(`ann:${value}`)} sent`)).toBe('Basic [secret]= sent');
  expect(redact(btoa(`${'x'.repeat(50)}${value}`).replace(/.{76}/, '$&\r\n'))).toBe('[secret]');
  expect(redact(`no word "${value.toLowerCase()}"`)).toBe('no word "[secret]"');
});

test('our own cuts leave no part of a secret, and redacting twice changes nothing', () => {
  const value = secret('Zq9  long-lived\ntoken-0123456789', 'Zq9-token');
  for (let length = 5; length < 60; length++) {
    for (const cut of [clip, oneLine]) expect(redact(cut(`log ${value} and so on`, length))).not.toMatch(/ Z|lived/);
  }
  secret('tavern', 'tavern');
  expect(redact(redact('tavern'))).toBe('[secret:tavern]');
});
