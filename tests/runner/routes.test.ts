import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { campProject, IMPORTS, runVitest, xpath } from './support.ts';

const QUEST = `gameTask('finish the quest', { game: camp, done });`;
const project = campProject({
  'a.test.js': `${IMPORTS} ${QUEST}
test('two plays', async ({ agent }) => {
  const player = await agent.start(camp);
  await player.play('accept', { done: (state) => state.quest.status === 'active' });
  await player.play('finish', { done });
});`,
});
const routes = () => readdirSync(project.path('__routes__')).length;

test("a route's life shows in every report", { tags: ['xmllint'] }, async () => {
  expect((await runVitest(project)).output).toContain('     Routes  3 recorded');
  project.write('a.test.js', `${IMPORTS} ${QUEST} test('plain', () => {});`);

  const stale = await runVitest(project, [], { CI: 'true', CAMP_BUG: 'flood' });
  expect(stale.errors('finish the quest')[0].replace(/(?<=broke: ).*(?= Repaired)/, '(why)')).toMatchSnapshot();
  expect(stale.output).not.toContain('Obsolete');
  expect(xpath(project.read('.gametask/junit-vitest.xml'), '//failure/@type')).toBe('stale');

  const repaired = await runVitest(project, [], { CAMP_BUG: 'flood' });
  expect(repaired.exitCode).toBe(0);
  expect(repaired.output).toMatch(
    /Repairs {2}finish the quest: The route broke: .*\n.*talk captain\n +- move camp\n +\+ board ferry/,
  );
  expect(repaired.output.match(/no test uses this route; -u removes it/g)).toHaveLength(2);
  const diagnosis = repaired.runs('finish the quest')[0].diagnosis;
  for (const file of ['.gametask/junit-vitest.xml', '.gametask/report-vitest.html', diagnosis]) {
    expect(project.read(file), file).toContain('+ board ferry');
  }

  await runVitest(project, ['-u', '-t', 'plain']);
  expect(routes()).toBe(3);
  const updated = await runVitest(project, ['-u'], { CAMP_BUG: 'flood' });
  expect(updated.output).toContain('  Played by  a stored route (1)');
  expect(routes()).toBe(1);
});
