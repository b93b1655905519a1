import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { castleProject, IMPORTS } from '../routes/support.ts';
import { REPO, userEnv } from '../support/project.ts';

const learn = ({ root }, ...args) =>
  execa(process.execPath, [join(REPO, 'dist/cli.js'), 'learn', ...args], {
    cwd: root,
    env: userEnv(),
    extendEnv: false,
    reject: false,
    all: true,
    stdin: 'ignore',
  });

test('gametask learn plays a spec, and its milestones then guard the task and toPassMilestones', async () => {
  const project = castleProject({ 'a.test.js': `${IMPORTS} gameTask(goal, task);` });
  const learned = await learn(project, 'a.test.js', '--traces', '3');
  expect(learned.all.slice(learned.all.indexOf('Learned')).replace(/crown\.\w+\./, 'crown.*.')).toMatchInlineSnapshot(`
    "Learned 6 milestones from 3 traces:

      1   room is yard
      2   room is armoury
          bag has sword
          room is hall
      3   kills is at least 1
      4   bag has crown

    Read __routes__/a.test.take-the-sword-kill-the-ogre-and-take-the-crown.*.milestones.json, delete what is not essential, and commit it.
    "
  `);
  expect(learned.exitCode).toBe(0);
  const file = `__routes__/${readdirSync(project.path('__routes__')).find((name) => name.includes('milestones'))}`;

  project.write(
    'b.test.js',
    `${IMPORTS} test('scripted', async ({ agent }) => {
  const player = await agent.start(task.game);
  await expect(await player.play(goal, { done })).toPassMilestones(${JSON.stringify(file)});
});`,
  );
  expect((await project.vitest()).all).toMatch(/Tests +2 passed/);
  const { all } = await project.vitest(['run'], { CASTLE: '{"noSword":true}' });
  expect(all).toMatch(/Tests +2 failed/);
  expect(all).toContain('the goal was reached without the milestone');
  expect(all).toMatch(/missing +bag.*sword[\s\S]*Fault +the game/);
});

test('gametask learn takes trace files, and checks others', async () => {
  const trace = (...rooms) =>
    JSON.stringify(['gate', ...rooms].map((room) => ({ action: { kind: 'go', to: room }, state: { room } })));
  const project = castleProject({
    'a.json': trace('yard', 'well', 'hall'),
    'b.json': trace('yard', 'hall'),
    'c.json': trace('hall'),
  });
  expect((await learn(project, 'a.json', 'b.json')).exitCode).toBe(0);
  expect(project.read('milestones.json')).toMatchInlineSnapshot(`
    "{
      "version": 1,
      "traces": 2,
      "milestones": [
        { "name": "room is yard", "when": { "room": "yard" }, "by": [ "go yard" ], "given": { "room": "gate" } },
        { "name": "room is hall", "when": { "room": "hall" }, "by": [ "go hall" ] }
      ],
      "end": { "room": "hall" },
      "start": { "room": "gate" }
    }
    "
  `);
  expect(await learn(project, 'a.json', 'b.json')).toMatchObject({
    exitCode: 2,
    all: 'gametask: milestones.json is already there; --force overwrites it',
  });
  const checked = await learn(project, 'c.json', '--check', 'milestones.json');
  expect(checked.all).toMatchInlineSnapshot(`
    "c.json
    Failed: reached 1 of 2 milestones (50%) in order

      missing  room is yard
      step 1   room is hall

      End    matches
      Fault  the game: the game let play reach the end without "room is yard"
      File   milestones.json
    "
  `);
  expect(checked.exitCode).toBe(1);
});
