import { html, type Markup } from '@gametask/core/engine';
import { foundBy, type ModeResult } from '@gametask/world/studio/bench/result';
import type { BenchResult } from '@gametask/world/studio/bench/run';

export const MODE_NAMES: Record<string, string> = { player: 'Player mode', qa: 'QA mode' };
const COLOURS: Record<string, string> = { all: '#1f2328', easy: '#0072b2', medium: '#b36b00', hard: '#c2185b' };

export function bugsOf({ bugs }: ModeResult, grade: string): ModeResult['bugs'] {
  return bugs.filter(({ difficulty }) => grade === 'all' || difficulty === grade);
}

const [COLUMNS, ROWS] = [50, 10];

/** Recall against steps, with a letter for each mode. */
export function terminalCurves({ modes, steps }: BenchResult): string[] {
  const curves = Object.entries(modes).map(([mode, { bugs }]) => ({
    letter: mode.charAt(0),
    heights: Array.from({ length: COLUMNS }, (_, x) => Math.round(foundBy(bugs, ((x + 1) * steps) / COLUMNS) * ROWS)),
  }));
  const rows = Array.from({ length: ROWS + 1 }, (_, fromTop) => {
    const y = ROWS - fromTop;
    const cells = Array.from({ length: COLUMNS }, (_, x) => {
      const here = curves.filter(({ heights }) => heights[x] === y);
      return here.length > 1 ? '*' : (here[0]?.letter ?? ' ');
    });
    return `${(y % 2 === 0 ? `${(y * 100) / ROWS}%` : '').padStart(5)} |${cells.join('')}`.trimEnd();
  });
  const key = Object.keys(modes).map((mode) => `${mode.charAt(0)} ${MODE_NAMES[mode]}`);
  return [
    ...rows,
    `      +${'-'.repeat(COLUMNS)}`,
    `       0${`${steps} steps`.padStart(COLUMNS - 1)}`,
    `       ${[...key, ...(key.length > 1 ? ['* both'] : [])].join('   ')}`,
  ];
}

const PANEL = { width: 400, height: 330, left: 56, top: 64, plotWidth: 320, plotHeight: 200 };

/** A panel for each mode, with a curve for each difficulty. */
export function svgCurves(result: BenchResult): string {
  const modes = Object.entries(result.modes);
  const width = PANEL.width * modes.length;
  const title = `Recall of ${result.bugs} bugs, played by ${result.player === 'planner' ? 'the planner' : result.player}`;
  return `${
    html`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${PANEL.height}" viewBox="0 0 ${width} ${PANEL.height}" font-family="sans-serif" font-size="12" role="img">
<title>${title}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="22" font-size="14" font-weight="bold">${title}</text>
${modes.map(([mode, one], index) => html`<g transform="translate(${index * PANEL.width + PANEL.left} ${PANEL.top})">${panel(mode, one, result.steps)}</g>\n`)}</svg>`
      .source
  }\n`;
}

function panel(mode: string, result: ModeResult, steps: number): Markup {
  const { plotWidth, plotHeight } = PANEL;
  const x = (step: number): string => ((Math.min(step, steps) / steps) * plotWidth).toFixed(1);
  const y = (recall: number): string => ((1 - recall) * plotHeight).toFixed(1);
  const grid = [0, 0.2, 0.4, 0.6, 0.8, 1].map(
    (part) => html`<path d="M0 ${y(part)}H${plotWidth}" stroke="#d8dee4"/>
<text x="-8" y="${y(part)}" dy="4" text-anchor="end">${Math.round(part * 100)}%</text>
<text x="${x(part * steps)}" y="${plotHeight + 18}" text-anchor="middle">${Math.round(part * steps)}</text>`,
  );
  const curves = ['all', ...Object.keys(result.byDifficulty)].map((grade, index) => {
    const bugs = bugsOf(result, grade);
    const times = [...new Set(bugs.flatMap(({ foundAfter }) => foundAfter ?? []))].sort((a, b) => a - b);
    const line = times.map((time) => `H${x(time)}V${y(foundBy(bugs, time))}`).join('');
    return html`<path d="M0 ${plotHeight}${line}H${plotWidth}" fill="none" stroke="${COLOURS[grade]}" stroke-width="${grade === 'all' ? 2.5 : 1.25}"/>
<text x="${index * 92 - 30}" y="${plotHeight + 54}" fill="${COLOURS[grade]}" font-weight="bold">${grade} (${bugs.length})</text>`;
  });
  return html`<text y="-14" font-weight="bold">${MODE_NAMES[mode]}</text>${grid}
<text x="${plotWidth / 2}" y="${plotHeight + 34}" text-anchor="middle">steps a game</text>${curves}`;
}
