export const SKILL = `---
name: gametask
description: Test a game with gametask. Use it to give a game its first tests, to play a hard task into a route, to turn design docs into rules, to hunt for and triage bugs, and to verify a patch.
---

# Testing a game with gametask

You do the thinking once, and leave routes and rules in the repository. CI replays them with no model.

The tools below are those of the \`gametask\` MCP server. Without it, \`doctor\`, \`hunt\`, \`rules\`, \`triage\` and \`verify\` are
\`npx gametask <tool>\`, and the others are \`npx gametask investigate <tool>\`. There, \`investigate rule\` proposes a rule and
\`investigate amend --id <id> --withdraw\` withdraws a finding. The manual is in \`node_modules/gametask/docs/\`.

## 1. Define the game

If there is no \`*.game.ts\`, run \`npx gametask init\`, which sets up the runner. Then delete its sample, \`tests/mine.*\`, and write your own.

\`\`\`ts
// tests/shop.game.ts
import { defineGame } from 'gametask';
import { createShop } from '../src/shop.js';

export const shop = defineGame({
  name: 'shop',
  docs: ['design.md'],
  connect() {
    let game;
    // The state is any JSON. An action is { kind, ...parameters }.
    const see = (text = '', rejected = false) => ({ state: game.state, actions: game.actions(), text, rejected, over: game.over });
    return {
      reset({ seed }) {
        game = createShop(seed);
        return see();
      },
      act(action) {
        const { message, ok } = game.apply(action);
        return see(message, !ok);
      },
    };
  },
});
\`\`\`

- One seed must give one game. Put actions that delete data or reach a real service in \`forbid\`.
- If the game can save, add \`save()\` and \`load(saved)\`: they get tested, and going back is quicker.
- For a program, a server or a page, \`connect\` comes from \`gametask/adapters\`: read \`adapters.md\` or \`browser.md\`.
- Run \`doctor\` until it passes.

## 2. Write the suite

\`\`\`ts
// tests/shop.test.ts
import { gameBaseline, gameHunt, gameTask } from 'gametask/vitest'; // or 'gametask/playwright'
import { shop } from './shop.game.js';

gameTask('buy a lantern', { game: shop, done: (s) => s.bag.includes('lantern') });
gameBaseline('how the game plays', { game: shop });
gameHunt('the whole game', { game: shop });
\`\`\`

Write a task for each thing that a player must be able to do, and run the tests. The built-in planner plays them, and
leaves \`__routes__/\` and \`__baselines__/\`. The first run can take minutes, and later ones only replay.

If a task gives up, play it yourself: \`start\`, then \`play\` with long plans, such as
\`["go cave", "heal if state.hp < 9 | attack troll until state.kills > 0"]\`. Go \`back\` to any numbered step after a mistake.
At the goal, call \`route\` with a name that ends in \`.route.json\`, and paste the settings that it prints into the task.
Then run the tests with \`-u\`, so that the baseline covers the new ground. Do it before you accept a rule that the game
breaks: no baseline is recorded while a bug is confirmed.

## 3. Turn the docs into rules

Read the design docs, and propose a rule for every sentence that can be checked, all in one call of \`rules\`:

\`\`\`json
{ "sentence": "A lantern costs 30 gold.", "when": "action.kind === 'buy' && action.item === 'lantern' && !refused", "expect": "delta(s => s.gold) === -30" }
\`\`\`

- Take the numbers from the docs, and not from the code or the play, which may have the bug.
- A rule must hold on every line of play. Put its preconditions in \`when\`.
- Check limits, second times, undoing, what must not change, and that the text agrees with the state.

## 4. Hunt

\`hunt\` tries to break the rules and to crash the game. \`rules\` with no input names what is still untested: \`play\` your way to
those cases, and read each step's changes against the docs. \`report\` what is wrong, with a \`when\`. Keep such a line with \`route\`: \`hunt\`,
\`rules\` and the baseline follow routes. A rule keeps the play that broke it by itself.

For each finding, decide from the docs who is wrong.

| Wrong | Do |
|---|---|
| Your rule | Remove it with \`rules\`, which takes back its finding too, and propose a mended one |
| The game | Accept the rule by its id, so that it fails the tests, and patch the game. Or leave it to a person: \`triage\` accept, with a reason |
| Your report | \`triage\` withdraw |
| Nothing new: it is another finding's bug | \`triage\` with \`sameAs\`, which keeps its rule |
| Neither | \`triage\` dismiss, with a reason |

Then accept the rest with \`rules\` and \`accept: ["held"]\`.

## 5. Patch and verify

Record the baseline before you patch: it is what shows side effects. Patch the game, and call \`verify\` with the finding's id. It
says whether the repro is gone, whether the tests still pass, and what else plays differently. Read each difference, even after
"Verified", since other texts and offers at the repro's own action pass. Only if all are meant, run the tests with \`-u\`. Never weaken a rule, a task or a baseline to make a patch pass.

Commit the definition, the specs, \`__routes__/\`, \`__baselines__/\`, any route files, \`gametask.rules.json\` and
\`gametask.findings.json\`. Do not commit \`.gametask/\`.
`;
