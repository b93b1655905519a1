import type { Edit, ScreenGame } from '../screen-game.ts';

const edit = (from: string, to = ''): Edit[] => [['index.html', from, to]];
const HERO = "box('#e8590c', game.x, 328, 16, 24);";

export default {
  folder: new URL('.', import.meta.url),
  options: { state: (window) => window.game, keys: ['ArrowLeft', 'ArrowRight', 'r'], stepMs: 64 },
  bugs: {
    'the hero is invisible': edit(HERO),
    'the hero is drawn in the ground': edit('game.x, 328', 'game.x, 400'),
    'the canvas is blank': edit('  draw(time);'),
    'an image is missing': [['gem.svg']],
    'gems that were taken are still drawn': edit('x of game.gems', 'x of [160, 240, 320, 400, 480, 560]'),
    'the score stops at 30': edit('{game.score}', '{Math.min(30, game.score)}'),
    'the score shows a tenth': edit('{game.score}', '{game.score / 10}'),
    'each restart adds a loop': edit('  cancelAnimationFrame(loop);'),
    'the ground is drawn 20 times': edit('for (let tile', 'for (let again = 0; again < 20; again++) for (let tile'),
  },
  harmless: {
    'text is smoothed otherwise': edit(
      'pen.font =',
      "pen.letterSpacing = '0.2px'; pen.shadowColor = '#fff'; pen.textRendering = 'geometricPrecision'; pen.font =",
    ),
    'an extra random draw moves the stars': edit('const stars', 'Math.random(); const stars'),
    'the sky is a shade lighter': edit('#1c2a4a', '#202e50'),
  },
} satisfies ScreenGame;
