import type { Edit, ScreenGame } from '../screen-game.ts';

const edit = (from: string, to = ''): Edit[] => [['index.html', from, to]];

export default {
  folder: new URL('.', import.meta.url),
  options: { state: (window) => window.game, stepMs: 64 },
  bugs: {
    'the badge is stuck at 3/3': edit('{game.energy}/3', '{3}/3'),
    'the end of a turn shows nothing new': edit('game.block = 0; show()', 'game.block = 0'),
    'the foe is invisible': edit('#foe {', '#foe { opacity: 0;'),
    'the health bar never shrinks': edit('game.foe * 10', '300'),
    'the text has the colour of the page': edit('color: #222', 'color: #f4f1ea'),
    'a panel covers the foe': edit(
      '<h1>',
      '<div style="position: fixed; inset: 110px 60% 460px 0; background: #000"></div><h1>',
    ),
    'each new duel adds a listener': edit("'resize', onResize", "'resize', () => show()"),
  },
  harmless: {
    'text is smoothed otherwise': edit(
      'body {',
      'body { text-rendering: geometricPrecision; -webkit-text-stroke: .3px; translate: .4px .4px;',
    ),
    'text is a little wider': edit('body {', 'body { letter-spacing: .1px;'),
    'a save that is not there is asked for': edit(
      'let best',
      "fetch('save.json').then((answer) => answer.json()).catch(() => {}); let best",
    ),
  },
} satisfies ScreenGame;
