// The fixture is a frontier model's answer to the prompt for rules, on a game of the yardstick's open half.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hunt } from 'gametask';
import { expect, test } from 'vitest';
import { entry } from '../../bench/yardstick/open/wickbarrow/entry.ts';
import { serve, tempFolder } from '../model/support.ts';
import { REPO } from '../support/project.ts';

test("a hunt keeps all of a real model's rules, and raises nothing on the healthy game", async () => {
  const answer = readFileSync(join(REPO, 'tests/rules/fixtures/wickbarrow.answer.json'), 'utf8');
  const { model, requests } = await serve(({ name }) => (name === 'rules' ? answer : { plan: [] }));
  const docs = [join(REPO, 'bench/yardstick/open/wickbarrow/design.md')];
  const game = { name: entry.name, docs, connect: () => entry.create() };
  const run = await hunt({ game, model, budget: { actions: 400 }, mute: ['slow'] }, { root: tempFolder() });
  expect([run.verdict, run.findings]).toEqual(['passed', []]);
  expect(requests.map(({ name }) => name)).not.toContain('rule_review');
  expect(new Set(run.documentedRules.flatMap(({ rules }) => rules ?? [])).size).toBe(35);
  expect(run.documentedRules.filter(({ result }) => result === 'held').length).toBeGreaterThan(15);
});
