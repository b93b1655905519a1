/** @module-tag chromium */
import { defineGame } from 'gametask';
import { browser } from 'gametask/adapters';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { playScripted } from '../model/support.ts';
import { newPage, site } from './site.ts';

// Nothing but the picture says where the target is, and it is too small for the grid to hit.
const RANGE = `<canvas width=600 height=400 style="margin: 33px 71px"></canvas><p>Hits: 0</p><script>
  const canvas = document.querySelector('canvas'), pen = canvas.getContext('2d');
  let x, y, hits = 0;
  function place() {
    [x, y] = [Math.random() * 590, Math.random() * 390].map(Math.floor);
    pen.reset();
    pen.fillStyle = '#f00';
    pen.fillRect(x, y, 8, 8);
  }
  canvas.onpointerdown = ({ offsetX, offsetY }) => {
    if (Math.hypot(offsetX - x - 4, offsetY - y - 4) > 6) return;
    document.querySelector('p').textContent = 'Hits: ' + ++hits;
    place();
  };
  place();
</script>`;

/** Stands in for a vision model: it clicks the first red pixel of the screenshot that it was sent. */
async function clickRed({ images: [image] }) {
  const png = Buffer.from(image.split(',')[1], 'base64');
  const { data, info } = await sharp(png).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  const at = data.indexOf(Buffer.of(255, 0, 0, 255)) / 4;
  const action = `clickAt ${(at % info.width) + 2} ${Math.floor(at / info.width) + 2}`;
  return { thought: '', plan: [{ action, until: '', expect: '' }], rules: [] };
}

test('a point in the screenshot is that point on the page, also on a dense screen', async () => {
  const { url } = await site(RANGE);
  const game = defineGame({ name: 'range', connect: browser({ url }) });
  const task = { game, goal: 'hit 3 targets', done: (s) => s.values.Hits >= 3, budget: { actions: 3 } };
  const fixtures = { page: await newPage({ deviceScaleFactor: 2 }) };
  const { run, requests } = await playScripted(task, clickRed, { fixtures });
  expect(run).toMatchObject({ verdict: 'passed', actionsBy: { model: 3 } });
  expect(requests[0].user).toContain('takes any point of the screenshot');
});
