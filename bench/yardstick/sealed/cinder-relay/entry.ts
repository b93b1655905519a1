import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import { createGame, type Zone } from './game.ts';

const approach = (target: string): Action => ({ kind: 'approach', target });
const strafe = (heading: number): Action => ({ kind: 'strafe', heading });
const fire = (target: string): Action => ({ kind: 'fire', target });
const lob = (target: string): Action => ({ kind: 'lob', target });
const use = (target: string): Action => ({ kind: 'use', target });
const accept = (mission: string): Action => ({ kind: 'accept', mission });
const report = (mission: string): Action => ({ kind: 'report', mission });
const abandon = (mission: string): Action => ({ kind: 'abandon', mission });
const buy = (item: string): Action => ({ kind: 'buy', item });
const sell = (item: string): Action => ({ kind: 'sell', item });
const hold: Action = { kind: 'hold' };
const inject: Action = { kind: 'inject' };
const times = (count: number, action: Action): Action[] => Array.from({ length: count }, () => action);

const completed = (mission: keyof Zone['missions']) => (zone: Zone) => zone.missions[mission].status === 'complete';

export const entry: Entry<Zone> = {
  name: 'cinder-relay',
  genre: 'online science-fiction action RPG',
  create: createGame,
  tasks: [
    {
      goal: 'Complete the mission Dead Air: use the relay mast and report back to the Warden.',
      done: (zone) => zone.missions.signal.status === 'complete',
      solution: [
        approach('warden'),
        accept('signal'),
        approach('relay'),
        strafe(180),
        approach('relay'),
        use('relay'),
        ...times(2, approach('warden')),
        report('signal'),
      ],
    },
    {
      goal: 'Mine four crystals and turn in the mission Core Samples.',
      done: completed('samples'),
      solution: [
        approach('warden'),
        accept('samples'),
        approach('trader'),
        approach('vein-west'),
        approach('drone-1'),
        ...times(2, approach('vein-west')),
        ...times(4, use('vein-west')),
        approach('trader'),
        approach('relay'),
        approach('warden'),
        report('samples'),
      ],
    },
    {
      goal: 'Complete both Dead Air and Thin the Swarm, and buy the rifle coil from the Quartermaster.',
      done: (zone) => completed('signal')(zone) && completed('cull')(zone) && zone.me.pack.coil > 0,
      solution: [
        approach('drone-1'),
        approach('warden'),
        accept('signal'),
        accept('cull'),
        approach('drone-1'),
        approach('overseer'),
        lob('drone-2'),
        ...times(3, approach('relay')),
        use('relay'),
        ...times(2, approach('trader')),
        report('signal'),
        report('cull'),
        approach('trader'),
        buy('coil'),
      ],
    },
    {
      goal: 'Unlock the mission Cut Off the Head, destroy the Overseer and collect the reward.',
      done: completed('overseer'),
      solution: [
        approach('warden'),
        accept('cull'),
        approach('overseer'),
        strafe(0),
        approach('drone-2'),
        lob('drone-1'),
        fire('drone-3'),
        ...times(2, approach('warden')),
        report('cull'),
        accept('overseer'),
        ...times(5, approach('overseer')),
        ...times(2, fire('overseer')),
        inject,
        ...times(4, fire('overseer')),
        approach('overseer'),
        approach('drone-3'),
        approach('drone-2'),
        ...times(2, approach('overseer')),
        ...times(2, fire('overseer')),
        ...times(2, approach('warden')),
        approach('relay'),
        ...times(2, approach('warden')),
        report('overseer'),
      ],
    },
  ],
  bugs: [
    {
      name: 'samples-not-handed-over',
      description:
        'Reporting Core Samples leaves the crystals in the pack. Design: "the Warden takes them when you report".',
      task: 0,
      repro: [
        approach('trader'),
        ...times(2, approach('vein-west')),
        ...times(2, use('vein-west')),
        ...times(3, approach('warden')),
        accept('samples'),
        ...times(3, approach('vein-west')),
        ...times(2, use('vein-west')),
        ...times(3, approach('warden')),
        report('samples'),
      ],
    },
    {
      name: 'broken-shield-absorbs-nothing',
      description:
        'The hit that breaks the shield also goes to health in full. ' +
        'Design: "only what it cannot hold reaches health".',
      task: 0,
      repro: [approach('drone-2'), approach('drone-3'), approach('overseer'), approach('drone-3')],
    },
    {
      name: 'abandon-keeps-progress',
      description:
        'An abandoned mission keeps its progress. ' +
        'Design: "its progress is lost, and it can be accepted again from scratch".',
      task: 0,
      repro: [approach('warden'), accept('signal'), ...times(3, approach('relay')), use('relay'), abandon('signal')],
    },
    {
      name: 'sell-skips-range-check',
      description:
        'Crystals can be sold from anywhere in the outpost. ' +
        'Design: selling needs you "within 3 m of the person or thing".',
      task: 0,
      repro: [...times(3, approach('vein-west')), use('vein-west'), ...times(2, approach('warden')), sell('crystal')],
    },
    {
      name: 'blast-counts-one-kill',
      description:
        'A grenade that destroys several drones advances the mission by one. ' +
        'Design: "every drone counts, by any weapon".',
      task: 0,
      repro: [approach('warden'), accept('cull'), ...times(2, approach('drone-1')), strafe(90), lob('drone-1')],
    },
    {
      name: 'assist-earns-nothing',
      description:
        'A tagged drone that another player finishes gives no reward. ' +
        'Design: you get full XP, credits and mission credit "whoever lands the last hit".',
      task: 0,
      repro: [...times(2, approach('drone-1')), fire('drone-1'), hold, approach('vein-west')],
    },
  ],
};
