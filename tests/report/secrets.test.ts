import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import {
  hideCredential,
  hideHeaders,
  redact,
  redactJson,
  revealJson,
  secret,
} from '../../packages/core/src/report/secrets.ts';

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
