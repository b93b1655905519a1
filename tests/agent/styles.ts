// Small healthy games, each in a style that needs a habit of its own from the planner.
import { defineGame } from 'gametask';
import { seededRandom } from '../../packages/core/src/lib/random.ts';

/** `step` returns false, or text after a "!", to refuse an action. */
const task = (name, goal, done, first, offers, step) => ({
  goal,
  done,
  game: defineGame({
    name,
    connect: () => {
      let [s, r] = [];
      const observe = (o = {}) => ({
        state: structuredClone(s),
        actions: s.dead ? [] : offers(s),
        over: !!s.dead,
        ...o,
      });
      return {
        reset({ seed }) {
          r = seededRandom(seed);
          s = first(r);
          return observe();
        },
        act(a) {
          const t = step(s, a, r);
          return t === false
            ? observe({ rejected: true })
            : typeof t === 'string'
              ? observe(t[0] === '!' ? { rejected: true, text: t.slice(1) } : { text: t })
              : observe();
        },
      };
    },
  }),
});
const COMPASS = { north: [0, -1], south: [0, 1], west: [-1, 0], east: [1, 0] };
const ARROWS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };
const below = (r, n) => Math.floor(r() * n);
export const styles = [
  task(
    'arena',
    'kill 6 NPCs',
    (s) => s.kills >= 6,
    (r) => ({
      tick: 0,
      player: { x: 0, y: 0, hp: 100, maxHp: 100, potions: 2 },
      kills: 0,
      npcs: Array.from({ length: 7 }, (_, i) => ({ id: `npc${i}`, x: 3 + below(r, 27), y: 3 + below(r, 27), hp: 30 })),
    }),
    (s) => [
      ...Object.keys(COMPASS).map((dir) => ({ kind: 'move', dir })),
      ...s.npcs
        .filter((n) => Math.abs(n.x - s.player.x) + Math.abs(n.y - s.player.y) <= 1)
        .map((n) => ({ kind: 'attack', target: n.id })),
      { kind: 'drink' },
    ],
    (s, a) => {
      const p = s.player;
      s.tick++;
      if (a.kind === 'move') {
        const [x, y] = COMPASS[a.dir];
        if (p.x + x < 0 || p.y + y < 0 || p.x + x > 29 || p.y + y > 29) return false;
        p.x += x;
        p.y += y;
      } else if (a.kind === 'drink') {
        if (!p.potions) return false;
        p.potions--;
        p.hp = Math.min(100, p.hp + 50);
      } else {
        const n = s.npcs.find((n) => n.id === a.target);
        n.hp -= 10;
        p.hp -= 6;
        if (n.hp <= 0) {
          s.npcs = s.npcs.filter((m) => m !== n);
          s.kills++;
        }
        if (p.hp <= 0) s.dead = true;
      }
    },
  ),
  task(
    'coins',
    'collect all the coins',
    (s) => s.coins.length === 0,
    (r) => ({ pos: [0, 0], score: 0, coins: Array.from({ length: 6 }, () => [1 + below(r, 39), 1 + below(r, 39)]) }),
    () => Object.keys(ARROWS).map((kind) => ({ kind })),
    (s, a) => {
      const [x, y] = ARROWS[a.kind];
      const n = [s.pos[0] + x, s.pos[1] + y];
      if (n.some((v) => v < 0 || v > 39)) return false;
      s.pos = n;
      const k = s.coins.length;
      s.coins = s.coins.filter((c) => String(c) !== String(n));
      s.score += 10 * (k - s.coins.length);
    },
  ),
  task(
    'keydoor',
    'find the key and reach the exit',
    (s) => s.escaped,
    (r) => ({
      hero: { row: 0, col: 0 },
      key: { row: 20 + below(r, 10), col: below(r, 10) },
      exit: { row: below(r, 5), col: 29 },
      hasKey: false,
      escaped: false,
    }),
    () => Object.keys(ARROWS).map((direction) => ({ kind: 'move', direction })),
    (s, a) => {
      const [x, y] = ARROWS[a.direction];
      const row = s.hero.row + y,
        col = s.hero.col + x;
      if (row < 0 || col < 0 || row > 29 || col > 29 || (col === 15 && row < 22)) return '!A wall.';
      s.hero = { row, col };
      if (s.key && s.key.row === row && s.key.col === col) {
        s.key = null;
        s.hasKey = true;
        return 'You pick up the key.';
      }
      if (s.exit.row === row && s.exit.col === col) {
        s.escaped = s.hasKey;
        return s.hasKey ? 'Free!' : 'The exit is locked.';
      }
    },
  ),
  task(
    'trader',
    'earn 500 credits',
    (s) => s.credits >= 500,
    () => ({
      day: 0,
      planet: 'Terra',
      credits: 50,
      hold: { ore: 0, food: 0, tech: 0 },
      capacity: 10,
      prices: { ore: 12, food: 5, tech: 40 },
    }),
    (s) => [
      ...['Terra', 'Mars', 'Io'].filter((p) => p !== s.planet).map((to) => ({ kind: 'travel', to })),
      ...Object.keys(s.hold).flatMap((good) => [
        { kind: 'buy', good },
        { kind: 'sell', good },
      ]),
    ],
    (s, a) => {
      const P = {
        Terra: { ore: 12, food: 5, tech: 40 },
        Mars: { ore: 6, food: 11, tech: 48 },
        Io: { ore: 9, food: 9, tech: 28 },
      };
      if (a.kind === 'travel') {
        s.planet = a.to;
        s.day++;
        s.prices = P[a.to];
        return;
      }
      const p = s.prices[a.good];
      if (a.kind === 'buy') {
        if (s.credits < p || Object.values(s.hold).reduce((a, b) => a + b) >= 10) return false;
        s.credits -= p;
        s.hold[a.good]++;
      } else {
        if (!s.hold[a.good]) return false;
        s.credits += p;
        s.hold[a.good]--;
      }
    },
  ),
  task(
    'towers',
    'survive 6 waves',
    (s) => s.wave >= 6 && s.lives > 0,
    () => ({ wave: 0, gold: 100, lives: 10, towers: [] }),
    (s) => [
      ...[0, 1, 2, 3, 4, 5].flatMap((slot) =>
        s.towers.some((t) => t.slot === slot)
          ? [
              { kind: 'upgrade', slot },
              { kind: 'sellTower', slot },
            ]
          : [{ kind: 'build', slot }],
      ),
      { kind: 'startWave' },
    ],
    (s, a) => {
      const t = s.towers.find((t) => t.slot === a.slot);
      if (a.kind === 'build') {
        if (s.gold < 40) return '!Not enough gold';
        s.gold -= 40;
        s.towers.push({ slot: a.slot, level: 1 });
      } else if (a.kind === 'upgrade') {
        if (s.gold < 50) return '!Not enough gold';
        s.gold -= 50;
        t.level++;
      } else if (a.kind === 'sellTower') {
        s.gold += 15;
        s.towers = s.towers.filter((u) => u !== t);
      } else {
        const leak = Math.max(0, 4 + s.wave * 4 - s.towers.reduce((n, t) => n + t.level * 2.5, 0));
        s.lives = Math.max(0, s.lives - Math.ceil(leak));
        s.gold += 60;
        if (s.lives) s.wave++;
        else s.dead = true;
      }
    },
  ),
  task(
    'simon',
    'open the vault',
    (s) => s.vault === 'open',
    () => ({ vault: 'locked', lit: 0 }),
    () => ['red', 'green', 'blue', 'gold', 'grey'].map((color) => ({ kind: 'press', color })),
    (s, a) => {
      s.lit = ['blue', 'red', 'red', 'grey', 'green', 'gold', 'blue'][s.lit] === a.color ? s.lit + 1 : 0;
      if (s.lit === 7) s.vault = 'open';
    },
  ),
  task(
    'boss',
    'defeat the dragon',
    (s) => s.dragon.hp <= 0,
    () => ({ hero: { hp: 60, maxHp: 60, mp: 20, guarding: false }, dragon: { hp: 200, charging: false }, turn: 0 }),
    () => [{ kind: 'attack' }, { kind: 'cast', spell: 'fire' }, { kind: 'cast', spell: 'cure' }, { kind: 'defend' }],
    (s, a, r) => {
      const h = s.hero,
        d = s.dragon;
      h.guarding = a.kind === 'defend';
      if (a.kind === 'cast') {
        if (h.mp < 6) return '!Not enough MP.';
        h.mp -= 6;
        if (a.spell === 'fire') d.hp -= 25;
        else h.hp = Math.min(60, h.hp + 30);
      } else if (a.kind === 'attack') d.hp -= 8 + below(r, 4);
      else h.mp += 4;
      s.turn++;
      if (d.hp > 0) {
        h.hp -= d.charging ? (h.guarding ? 5 : 35) : 3 + below(r, 3);
        d.charging = s.turn % 4 === 3;
      }
      if (h.hp <= 0) s.dead = true;
      return d.charging ? 'The dragon draws a deep breath.' : 'The dragon claws.';
    },
  ),
  task(
    'korean',
    '늑대 5마리를 잡고 촌장에게 보고하기',
    (s) => s.임무.상태 === '완료',
    () => ({ 위치: '마을', 체력: 30, 임무: { 상태: '없음', 처치: 0 }, 늑대체력: 9 }),
    (s) => [
      ...{ 마을: ['들판', '시장'], 들판: ['마을', '숲'], 숲: ['들판'], 시장: ['마을'] }[s.위치].map((곳) => ({
        kind: '이동',
        곳,
      })),
      ...(s.위치 === '마을' ? [{ kind: '대화', 대상: '촌장' }, { kind: '휴식' }] : []),
      ...(s.위치 === '숲' ? [{ kind: '공격', 대상: '늑대' }] : []),
    ],
    (s, a) => {
      if (a.kind === '이동') s.위치 = a.곳;
      else if (a.kind === '휴식') s.체력 = 30;
      else if (a.kind === '대화') s.임무.상태 = s.임무.처치 >= 5 ? '완료' : '진행';
      else {
        s.늑대체력 -= 3;
        s.체력 -= 3;
        if (s.늑대체력 <= 0) {
          s.늑대체력 = 9;
          if (s.임무.상태 === '진행') s.임무.처치++;
        }
        if (s.체력 <= 0) s.dead = true;
      }
    },
  ),
  task(
    'city',
    'grow the town to 40 people',
    (s) => s.population >= 40,
    () => ({
      turn: 1,
      population: 4,
      resources: { wood: 20, stone: 0, food: 20 },
      buildings: { house: 1, farm: 0, sawmill: 0, quarry: 0 },
    }),
    () => [
      ...['house', 'farm', 'sawmill', 'quarry'].flatMap((building) => [
        { kind: 'build', building },
        { kind: 'demolish', building },
      ]),
      { kind: 'endTurn' },
    ],
    (s, a) => {
      const C = { house: [10, 5], farm: [10, 0], sawmill: [8, 0], quarry: [12, 0] },
        R = s.resources,
        B = s.buildings;
      if (a.kind === 'build') {
        const [w, t] = C[a.building];
        if (R.wood < w || R.stone < t) return `!A ${a.building} costs ${w} wood and ${t} stone.`;
        R.wood -= w;
        R.stone -= t;
        B[a.building]++;
      } else if (a.kind === 'demolish') {
        if (!B[a.building]) return false;
        B[a.building]--;
      } else {
        s.turn++;
        R.wood += 1 + 3 * B.sawmill;
        R.stone += 2 * B.quarry;
        R.food += 6 * B.farm - Math.ceil(s.population / 2);
        if (R.food < 0) {
          R.food = 0;
          s.population = Math.max(1, s.population - 1);
        } else if (s.population < 5 * B.house) s.population++;
      }
    },
  ),
  task(
    'opaque',
    'finish the game',
    (s) => s.f === 1,
    () => ({ a: 0, b: 0, c: 0, f: 0 }),
    () => [1, 2, 3, 4, 5, 6].map((n) => ({ kind: `op${n}` })),
    (s, a) => {
      const k = a.kind;
      if (k === 'op1') s.a++;
      else if (k === 'op2') {
        if (s.a < 5) return false;
        s.a -= 5;
        s.b++;
      } else if (k === 'op3') {
        if (s.b < 3) return false;
        s.b -= 3;
        s.c++;
      } else if (k === 'op4') {
        if (s.c < 3) return false;
        s.f = 1;
      } else if (k === 'op5') s.a = 0;
      else s.b = Math.max(0, s.b - 1);
    },
  ),
];
