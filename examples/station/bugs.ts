import type { Action } from 'gametask';
import type { PlantedBug, Update } from '../catalogue.ts';

const PARAMETER: Record<string, string> = {
  go: 'to',
  open: 'container',
  close: 'container',
  salvage: 'material',
  enter: 'code',
  flip: 'breaker',
  repair: 'system',
  claim: 'order',
};

/** Turns "go hub; flip 1" into actions. */
export function script(commands: string): Action[] {
  return commands.split('; ').map((command): Action => {
    const [kind = '', value] = command.split(' ');
    if (value === undefined) return { kind };
    return { kind, [PARAMETER[kind] ?? 'item']: kind === 'flip' ? Number(value) : value };
  });
}

const times = (count: number, command: string): string => Array(count).fill(command).join('; ');

export const bugs: PlantedBug[] = [
  {
    name: 'recycler-crashes',
    kind: 'crash',
    difficulty: 'easy',
    description: 'Recycling something that has no blueprint throws.',
    task: 'scrubber',
    repro: script('salvage scrap; go hub; go workshop; recycle scrap'),
  },
  {
    name: 'keypad-hangs',
    kind: 'hang',
    difficulty: 'medium',
    description: 'The keypad never answers once the bridge is unlocked.',
    task: 'bridge',
    repro: script('go hub; enter 3253; enter 3253'),
  },
  {
    name: 'dynamo-logs-overflow',
    kind: 'logged-error',
    difficulty: 'medium',
    description: 'Cranking with a full battery logs an error.',
    task: 'reactor',
    repro: script(`go hub; go engineering; ${times(5, 'crank')}`),
  },
  {
    name: 'dropped-fuse-vanishes',
    kind: 'stuck',
    difficulty: 'medium',
    description: 'The only fuse is gone for good once it is put down.',
    task: 'breakers',
    repro: script('open locker; take fuse; drop fuse'),
  },
  {
    name: 'canister-on-credit',
    kind: 'rule',
    difficulty: 'easy',
    description: 'A canister is sold to anyone with some scrip, which can go negative.',
    task: 'chart',
    repro: script('go hub; go market; buy canister'),
  },
  {
    name: 'order-fulfilled-early',
    kind: 'count',
    difficulty: 'easy',
    description: 'The order for 3 breaches is fulfilled after 2.',
    task: 'breaches',
    repro: script(
      `${times(2, 'salvage scrap')}; go hub; go hydroponics; ${times(2, 'salvage resin')}; go hub; go workshop; ` +
        `${times(2, 'fabricate patch')}; go hub; go dock; go hull; ${times(2, 'repair breach')}`,
    ),
  },
  {
    name: 'breaker-needs-no-fuse',
    kind: 'prerequisite',
    difficulty: 'hard',
    description: 'Breaker 1 works before the switchboard is repaired; the other three refuse.',
    task: 'breakers',
    repro: script('go hub; go engineering; flip 1'),
  },
  {
    name: 'canister-overfills',
    kind: 'value',
    difficulty: 'easy',
    description: 'A canister fills the suit past its capacity.',
    task: 'breakers',
    repro: script('open locker; take canister; use canister'),
  },
  {
    name: 'brownout-eats-inputs',
    kind: 'refusal',
    difficulty: 'hard',
    description: 'A fabrication refused for lack of charge still uses up its inputs.',
    task: 'beacon',
    repro: script(`go hub; go engineering; ${times(4, 'salvage copper')}; go workshop; ${times(4, 'fabricate wire')}`),
  },
  {
    name: 'bounty-paid-twice',
    kind: 'double-reward',
    difficulty: 'easy',
    description: 'A settled order pays its bounty again.',
    task: 'breaches',
    repro: script(
      `${times(2, 'salvage scrap')}; go hub; go hydroponics; salvage algae; go hub; go workshop; fabricate plate; ` +
        `fabricate filter; go hub; go hydroponics; repair scrubber; go hub; go market; ${times(2, 'claim air-work')}`,
    ),
  },
  {
    name: 'recycler-ignores-batch',
    kind: 'free-loop',
    difficulty: 'hard',
    description: 'One copper makes two wires, and each wire recycles into a whole copper.',
    task: 'antenna',
    repro: script('go hub; go engineering; salvage copper; go workshop; fabricate wire; recycle wire'),
  },
  {
    name: 'locker-restocks',
    kind: 'free-loop',
    difficulty: 'hard',
    description: 'Closing and opening the locker puts a new canister in it.',
    task: 'breakers',
    repro: script('open locker; take canister; close locker; open locker'),
  },
  {
    name: 'breaker-does-not-undo',
    kind: 'undo',
    difficulty: 'medium',
    description: 'Switching breaker 4 off leaves its neighbour alone, so two flips do not cancel.',
    task: 'breakers',
    repro: script('open locker; take fuse; go hub; go engineering; repair switchboard; flip 4'),
  },
  {
    name: 'scrap-underpaid',
    kind: 'text',
    difficulty: 'medium',
    description: 'The trader says 2 scrip for scrap and pays 1.',
    task: 'chart',
    repro: script('salvage scrap; go hub; go market; sell scrap'),
  },
  {
    name: 'drift-off-the-hull',
    kind: 'position',
    difficulty: 'medium',
    description: 'Putting something down on the hull pushes the player to a place that is not on the map.',
    task: 'antenna',
    repro: script('salvage scrap; go hull; drop scrap'),
  },
  {
    name: 'switchboard-wipes-capacity',
    kind: 'value',
    difficulty: 'easy',
    description:
      'Repairing the switchboard rebuilds the battery without its capacity, and cranking then gives no number.',
    task: 'breakers',
    repro: script('open locker; take fuse; go hub; go engineering; repair switchboard'),
  },
  {
    name: 'lamps-lag',
    kind: 'text',
    difficulty: 'easy',
    description: 'After a flip, the text gives the lamps as they were before it.',
    task: 'breakers',
    repro: script('open locker; take fuse; go hub; go engineering; repair switchboard; flip 1'),
  },
  {
    name: 'wire-charged-per-piece',
    kind: 'design',
    difficulty: 'easy',
    description: 'A batch of wire takes 2 charge for each piece. The design document says 2 for the fabrication.',
    task: 'antenna',
    repro: script('go hub; go engineering; salvage copper; go workshop; fabricate wire'),
  },
  {
    name: 'crate-names-contents',
    kind: 'text',
    difficulty: 'medium',
    description: 'The refusal to open the welded crate says what is hidden in it.',
    task: 'reactor',
    repro: script('go hold; open crate'),
  },
  {
    name: 'core-hatch-latches',
    kind: 'undo',
    difficulty: 'medium',
    description: 'The core hatch stays open when a breaker goes off again.',
    task: 'reactor',
    repro: script('open locker; take fuse; go hub; go engineering; repair switchboard; flip 1; flip 3; flip 4; flip 4'),
  },
  {
    name: 'recycler-loses-coolant',
    kind: 'stuck',
    difficulty: 'hard',
    description: 'Recycling the regulator does not return the only coolant, so the reactor can never be repaired.',
    task: 'reactor',
    repro: script(
      'salvage scrap; salvage scrap; salvage scrap; salvage scrap; ' +
        'salvage scrap; go hull; salvage silica; salvage silica; ' +
        'go dock; go hub; go engineering; salvage copper; crank; crank; go workshop; fabricate prybar; ' +
        'fabricate plate; fabricate wire; fabricate glass; fabricate circuit; ' +
        'go hub; go dock; go hold; open crate; ' +
        'take coolant; go dock; go hub; go workshop; fabricate regulator; recycle regulator',
    ),
  },
  {
    name: 'settled-order-reopens',
    kind: 'double-reward',
    difficulty: 'hard',
    description: 'Work on one order marks a settled one as fulfilled again, so its bounty can be claimed twice.',
    task: 'breaches',
    repro: script(
      'salvage scrap; salvage scrap; salvage scrap; go hub; go hydroponics; salvage algae; ' +
        'salvage resin; go hub; go workshop; fabricate plate; fabricate filter; ' +
        'fabricate patch; go hub; go hydroponics; repair scrubber; go hub; go market; ' +
        'claim air-work; go hub; go dock; go hull; repair breach',
    ),
  },
  {
    name: 'beacon-needs-no-antenna',
    kind: 'prerequisite',
    difficulty: 'hard',
    description: 'The beacon can be repaired while the antenna is still broken.',
    task: 'beacon',
    repro: script(
      'go hull; salvage silica; salvage silica; go dock; go hub; enter 3253; go bridge; open safe; ' +
        'take crystal; go hub; go engineering; salvage copper; salvage copper; ' +
        'crank; go workshop; fabricate wire; fabricate wire; fabricate glass; fabricate circuit; ' +
        'fabricate transmitter; go hub; go bridge; repair beacon',
    ),
  },
];

export const updates: Update[] = [
  { name: 'workshop-renamed', description: 'The workshop is now the machine shop.', task: 'scrubber' },
  { name: 'patch-renamed', description: 'A patch is now a hull patch.', task: 'breaches' },
  { name: 'copper-moved', description: 'The copper deposit moved from engineering to the hold.', task: 'antenna' },
  { name: 'new-corridor', description: 'A gallery now lies between the dock and the hub.', task: 'bridge' },
  { name: 'heavier-plates', description: 'A plate takes 3 scrap instead of 2.', task: 'chart' },
  { name: 'airlock-notice', description: 'The first walk outside shows a notice to acknowledge.', task: 'breaches' },
];

export const regressions: Update[] = [
  {
    name: 'workshop-hatch-jammed',
    description: 'The hatch from the hub to the workshop does not open. The way through engineering does.',
    task: 'scrubber',
  },
  { name: 'keypad-dead', description: 'The keypad refuses the right code. A prybar forces the hatch.', task: 'bridge' },
  { name: 'algae-barren', description: 'Algae cannot be salvaged. The trader still sells it.', task: 'scrubber' },
  { name: 'plates-unsellable', description: 'The trader refuses plates, and still buys the rest.', task: 'chart' },
];
