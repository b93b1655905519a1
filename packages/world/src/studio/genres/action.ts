import { add, is, need, of, set } from '../rules/phrases.ts';
import { capital, type Genre, type Workshop } from './workshop.ts';

const [X, Y, HULL, AMMO] = ['ship.position.x', 'ship.position.y', 'ship.hull', 'ship.gun.ammo'];
const [SCORE, LIVES, LEFT] = ['hud.score', 'hud.lives', 'hud.targetsLeft'];
const LANES = 3;

export const action: Genre = {
  name: 'action',
  concepts: [
    { title: 'Trench Runner', premise: 'One fighter, one trench, and every gun pointing at you.' },
    { title: 'Neon Causeway', premise: 'The city grid has turned on its couriers.' },
    { title: 'Rust Canyon Raid', premise: 'Scrap pirates hold the only pass to the coast.' },
    { title: 'Deep Six', premise: 'Your submersible is the last one out of the rift.' },
    { title: 'Storm Gate', premise: 'The gate closes behind you. The way out is ahead.' },
  ],
  features: {
    mines: 'mines on fixed cells',
    boost: 'a dash with a cooldown',
    shield: 'a shield that soaks up fire and uses energy',
    bombs: 'a few bombs that hurt every enemy',
    heat: 'a gun that overheats',
    tokens: 'tokens to collect for an extra life',
  },
  cast: {
    enemy: { count: 3, pool: 'drone,turret,sentinel,stinger,crawler,gunboat,warden,hornet' },
    repair: { count: 1, pool: 'repair kit,patch pod,nano pack' },
  },
  build(shop) {
    const length = shop.number('length of the course', 6, 8);
    const [hull, clip, power] = [
      shop.number('hull', 10, 16) * 5,
      shop.number('clip size', 3, 6),
      shop.number('shot damage', 2, 4),
    ];
    const lives = shop.number('lives', 2, 3);
    shop.put('ship', { position: { x: 0, y: 1 }, hull, maxHull: hull, gun: { ammo: clip, clipSize: clip } });
    shop.put('hud', { score: 0, lives, targetsLeft: 3, phase: 'flying' });
    shop.put('field', { enemies: [], pickups: [] });
    const steer = (dir: string, axis: string, by: number, edge: number): void =>
      shop.move(
        { kind: 'thrust', dir },
        {
          needs: [need(is(axis, by > 0 ? '<' : '>', edge), 'Wall! You pull back.')],
          effects: [add(axis, by)],
          say: `Thrust ${dir}: column {${X}}, lane {${Y}}.`,
        },
      );
    steer('forward', X, 1, length);
    steer('back', X, -1, 0);
    steer('up', Y, 1, LANES - 1);
    steer('down', Y, -1, 0);
    shop.write(
      'Flight',
      `The course runs from column 0 to column ${length}, in lanes 0 to ${LANES - 1}. A thrust moves the ship exactly one cell, and the walls stop it.`,
      `Each thrust is one cell forward, back, up or down. The ship can never leave the field: x stays between 0 and ${length}, y between 0 and ${LANES - 1}.`,
    );
    const overheats = shop.has('heat') ? shop.number('heat limit', 3, 5) : 0;
    shop.move(
      { kind: 'fire' },
      {
        needs: [
          need(is(AMMO, '>=', 1), 'Click. Empty.'),
          ...(overheats ? [need(is('ship.gun.heat', '<', overheats), 'The gun is too hot.')] : []),
        ],
        effects: [add(AMMO, -1), ...(overheats ? [add('ship.gun.heat', 1)] : [])],
        say: `Bang! {${AMMO}} rounds left.`,
      },
    );
    shop.move(
      { kind: 'reload' },
      {
        needs: [need(is(AMMO, '<', clip), 'The clip is full.')],
        effects: [set(AMMO, clip)],
        say: `Reloaded: ${clip} rounds.`,
      },
    );
    shop.write(
      'Weapons',
      `A shot uses one round and deals ${power} damage to the enemy in the ship's lane. The clip holds ${clip} rounds; reloading fills it, and an empty gun does not fire.`,
      `The gun hits whatever shares your lane for ${power} damage, at 1 ammo a shot. With no ammo it only clicks. Reload to get back to ${clip}.`,
    );
    if (overheats) {
      shop.put('ship.gun.heat', 0);
      shop.reaction('the gun cooling', ['thrust', 'reload'], { effects: [add('ship.gun.heat', -1, { min: 0 })] });
      shop.write(
        'Weapons',
        `Every shot adds 1 heat, and at ${overheats} heat the gun locks. Thrusting or reloading sheds 1 heat, down to zero.`,
        `Heat rises by one per shot and falls by one per thrust or reload. It never goes below 0, and the gun refuses to fire at ${overheats}.`,
      );
    }
    enemies(shop, length, power);
    pickups(shop, length, hull);
    if (shop.has('mines')) mines(shop, length);
    if (shop.has('boost')) boost(shop, length);
    shop.reaction('losing a life', 'any', {
      when: [is(HULL, '<=', 0)],
      effects: [add(LIVES, -1), set(HULL, hull), set(X, 0)],
      say: `Your ship breaks up! Lives: {${LIVES}}.`,
    });
    shop.reaction('game over', 'any', {
      when: [is(LIVES, '<=', 0)],
      effects: [set('hud.phase', 'wrecked')],
      say: 'GAME OVER.',
    });
    const bonus = shop.number('exit bonus', 2, 9) * 100;
    shop.move(
      { kind: 'warp' },
      {
        when: [is(X, '>=', length)],
        needs: [need(is(LEFT, '<=', 0), `The gate is sealed. Targets left: {${LEFT}}.`)],
        effects: [set('hud.phase', 'cleared'), add(SCORE, bonus)],
        say: `Stage clear! Bonus ${bonus}.`,
      },
    );
    shop.write(
      'Winning and losing',
      `The ship starts with ${hull} hull and ${lives} lives. At zero hull it loses a life and restarts in column 0, fully repaired. The game is over when no lives remain. The gate in column ${length} opens once all 3 enemies are destroyed, and warping out pays a bonus of ${bonus}.`,
      `Destroy all three enemies, then warp from column ${length} for ${bonus} points. Running out of hull costs one of your ${lives} lives and sends you back to the first column with ${hull} hull. Lose the last life and the run ends.`,
    );
    shop.task('destroy 3 enemies', is(LEFT, '<=', 0));
    shop.task('clear the stage', is('hud.phase', 'cleared'));
    shop.end({ won: [is('hud.phase', 'cleared')], lost: [is('hud.phase', 'wrecked')], intro: 'Engines hot. Go!' });
  },
};

function enemies(shop: Workshop, length: number, power: number): void {
  const shielded = shop.has('shield');
  const blast = shop.has('bombs') ? shop.number('bomb damage', 3, 5) : 0;
  if (blast) {
    const stock = shop.number('bombs', 1, 2);
    shop.put('ship.bombs', stock);
    shop.move(
      { kind: 'bomb' },
      {
        needs: [need(is('ship.bombs', '>=', 1), 'The bomb bay is empty.')],
        effects: [add('ship.bombs', -1)],
        say: 'Bomb away!',
      },
    );
    shop.write(
      'Weapons',
      `A bomb deals ${blast} damage to every enemy still alive. The ship carries ${stock} and gets no more.`,
      `Bombs (${stock} in the bay, no refills) hit all living enemies for ${blast} each.`,
    );
  }
  if (shielded) {
    const [energy, cost] = [shop.number('energy', 8, 12), shop.number('shield cost', 3, 4)];
    shop.put('ship.shield', { up: false, energy });
    shop.move(
      { kind: 'shield' },
      {
        needs: [
          need(is('ship.shield.up', false), 'The shield is already up.'),
          need(is('ship.shield.energy', '>=', cost), 'Not enough energy.'),
        ],
        effects: [add('ship.shield.energy', -cost), set('ship.shield.up', true)],
        say: `Shield up, for ${cost} energy.`,
      },
    );
    shop.reaction('the shield dropping', ['thrust'], {
      when: [is('ship.shield.up', true)],
      effects: [set('ship.shield.up', false)],
      say: 'The shield drops.',
    });
    shop.reaction('recharging', ['reload'], { effects: [add('ship.shield.energy', 1, { max: energy })] });
    shop.write(
      'Shield',
      `Raising the shield costs ${cost} energy. It blocks all return fire until the next thrust. Reloading restores 1 energy, up to ${energy}.`,
      `For ${cost} energy the shield stops enemy shots; it drops when the ship thrusts. Energy is capped at ${energy} and comes back one point per reload.`,
    );
  }
  const rows = shop.names('enemy').map(({ id, name }, lane) => {
    const at = `field.enemies.${lane}`;
    const [hp, damage, points] = [
      shop.number(`${name} hp`, 5, 12),
      shop.number(`${name} damage`, 4, 12),
      shop.number(`${name} points`, 2, 9) * 25,
    ];
    const alive = is(`${at}.alive`, true);
    shop.append('field.enemies', { id, x: length, y: lane, hp, alive: true });
    shop.reaction(`hitting the ${name}`, ['fire'], {
      when: [is(Y, lane), alive],
      effects: [add(`${at}.hp`, -power, { min: 0 })],
      say: `You hit the ${name} for ${power}.`,
    });
    if (blast)
      shop.reaction(`bombing the ${name}`, ['bomb'], {
        when: [alive],
        effects: [add(`${at}.hp`, -blast, { min: 0 })],
        say: `The ${name} takes ${blast}.`,
      });
    shop.reaction(`destroying the ${name}`, ['fire', 'bomb'], {
      when: [is(`${at}.hp`, '<=', 0), alive],
      effects: [set(`${at}.alive`, false), add(LEFT, -1), add(SCORE, points)],
      say: `${capital(name)} destroyed! +${points} score.`,
    });
    shop.reaction(`the ${name}'s return fire`, ['fire', 'reload'], {
      when: [is(Y, lane), alive, ...(shielded ? [is('ship.shield.up', false)] : [])],
      effects: [add(HULL, -damage)],
      say: `The ${name} shoots back: -${damage} hull.`,
    });
    return { Enemy: name, Lane: lane, HP: hp, Damage: damage, Score: points };
  });
  shop.write(
    'Enemies',
    'A living enemy shoots back whenever the ship fires or reloads in its lane. It is destroyed at 0 HP and scores once.',
    'Enemies hold their lanes, and answer each shot or reload made there. A destroyed enemy does nothing more.',
  );
  shop.table('Enemies', rows);
}

function pickups(shop: Workshop, length: number, hull: number): void {
  const kit = shop.name('repair');
  const mend = shop.number('repair', 3, 6) * 5;
  const tokens = shop.has('tokens') ? 3 : 0;
  const columns = shop.diceFor('pickups').shuffled(Array.from({ length: length - 1 }, (_, x) => x + 1));
  columns.slice(0, 1 + tokens).forEach((x, index) => {
    const [y, id] = [(x + index) % LANES, index === 0 ? kit.id : `token_${index}`];
    const taken = `field.pickups.${index}.taken`;
    shop.append('field.pickups', { id, x, y, taken: false });
    shop.reaction(`collecting ${id}`, ['thrust', 'boost'], {
      when: [is(X, x), is(Y, y), is(taken, false)],
      effects: [set(taken, true), index === 0 ? add(HULL, mend, { max: of('ship.maxHull') }) : add('hud.tokens', 1)],
      say: index === 0 ? `${capital(kit.name)}! Hull at {${HULL}}.` : `Token {hud.tokens} of ${tokens}!`,
    });
  });
  shop.write(
    'Pickups',
    `Flying over the ${kit.name} restores ${mend} hull, never beyond the maximum of ${hull}. Every pickup works once.`,
    `Pickups vanish when touched. The ${kit.name} is worth ${mend} hull (capped at ${hull}).`,
  );
  if (!tokens) return;
  shop.put('hud.tokens', 0);
  shop.reaction('the extra life', ['thrust', 'boost'], {
    when: [is('hud.tokens', '>=', tokens)],
    effects: [add('hud.tokens', -tokens), add(LIVES, 1)],
    say: 'Extra life!',
  });
  shop.write(
    'Pickups',
    `Collecting ${tokens} tokens trades them for an extra life.`,
    `Three tokens make one extra life, and the token count starts over.`,
  );
}

function mines(shop: Workshop, length: number): void {
  const damage = shop.number('mine damage', 8, 20);
  const cells = [2, length - 2].map((x) => ({ x, y: shop.diceFor(`mine ${x}`).roll(0, LANES - 1) }));
  shop.put(
    'field.mines',
    cells.map((cell) => ({ ...cell, armed: true })),
  );
  cells.forEach(({ x, y }, index) => {
    const armed = `field.mines.${index}.armed`;
    shop.reaction(`the mine in column ${x}`, ['thrust', 'boost'], {
      when: [is(X, x), is(Y, y), is(armed, true)],
      effects: [set(armed, false), add(HULL, -damage)],
      say: `A mine! -${damage} hull.`,
    });
  });
  shop.write(
    'Hazards',
    `A mine explodes when the ship enters its cell, for ${damage} damage, and is harmless afterwards.`,
    `Mines take ${damage} hull on contact. Each goes off only once.`,
  );
}

function boost(shop: Workshop, length: number): void {
  const [reach, wait] = [shop.number('boost distance', 2, 3), shop.number('boost cooldown', 2, 4)];
  shop.put('ship.cooldown', 0);
  shop.move(
    { kind: 'boost' },
    {
      needs: [need(is('ship.cooldown', '<=', 0), 'The booster is recharging.')],
      effects: [add(X, reach, { max: length }), set('ship.cooldown', wait)],
      say: `Whoosh! Column {${X}}.`,
    },
  );
  shop.reaction('the booster recharging', ['thrust'], { effects: [add('ship.cooldown', -1, { min: 0 })] });
  shop.write(
    'Flight',
    `A boost jumps ${reach} columns forward, stopping at the far wall, and then needs ${wait} thrusts to recharge.`,
    `Boosting covers ${reach} columns at once (never past the end). Its cooldown is ${wait} and ticks down by one with each thrust.`,
  );
}
