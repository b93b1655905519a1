import { memoize } from '../../lib/memoize.ts';
import { tokensIn } from './words.ts';

const withPlurals = (nouns: string): string => nouns.replace(/\S+/g, '$& $&s');

/** The names for money that is in hand. A balance or a fund may be overdrawn. */
export const CASH = 'gold coins money cash credits';

/** The names that game developers commonly give to things. Inference starts from these; a profile overrides it. */
const NAMES = {
  self: 'player hero me self you avatar character agent bot ship pc protagonist my our own ally party team robot worker',
  rival:
    'enemy enemies foe foes opponent monster monsters mob mobs boss npc npcs rival other others target their players',
  place:
    'zone room biome location loc place area scene region site at here where position pos floor map sector passage knot node station port town city planet chamber screen view page',
  position: 'pos position coords coordinates location loc at tile cell',
  vital: 'hp health life lives hitpoints hull hearts oxygen o2 air food sanity',
  money: `${CASH} coin credit dollar dollars silver funds balance gp currency treasury`,
  price: 'price prices cost costs asks',
  quantity: 'count qty quantity amount num n stack',
  recipe: 'recipe recipes blueprint blueprints inputs ingredients requires needs',
  trade: 'shop store market merchant vendor wares exchange price prices cost costs recipe recipes blueprints',
  tool: 'tool selected selection cursor wielding stance',
  strength: 'attack atk defence defense def damage dmg armor armour strength str level lvl',
  rate: 'rate rates income production output cps dps gps multiplier yield speed efficiency per',
  practice: 'xp exp experience',
  mode: 'dialogue dialog conversation menu modal notice popup prompt',
  world: 'world rooms zones places areas locations modules ground floor chests containers',
  obstacle: 'wall walls obstacle obstacles trap traps pit pits lava spikes hazards blocked body trail size bounds',
  hazard: 'hunger thirst fatigue heat radiation stress',
  limit: 'max maximum cap capacity limit total required need needed goal target of',
  objective: `${withPlurals('quest objective mission task goal order contract bounty errand')} journal todo hint`,
  inventory: `inventory inv bag backpack pack items carrying carried holding held hold hand cargo stock resources equipment equipped ${CASH} wallet pocket pockets storage supplies materials`,
  effects: 'effects effect buffs debuffs status statuses conditions ailments auras',
  nearby:
    'nearby near visible npcs enemies enemy foe foes monsters mobs entities objects exits ground here room dialogue dialog shop menu combat opponent',
} as const;

export type Role = keyof typeof NAMES;

const roles = new Map<string, Set<Role>>();
for (const [role, names] of Object.entries(NAMES)) {
  for (const name of names.split(' ')) roles.set(name, (roles.get(name) ?? new Set()).add(role as Role));
}

const rolesIn = memoize((keyOrPath) => {
  const words = [keyOrPath.toLowerCase(), ...tokensIn(keyOrPath)];
  return new Set(words.flatMap((word) => [...(roles.get(word) ?? [])]));
});
const exactRoles = memoize(rolesNamedBy);

/** Whether any word of a key or a path is a name for the role. */
export function names(role: Role, keyOrPath: string): boolean {
  return rolesIn(keyOrPath).has(role);
}

/** As `names`, for a key that is that name and little else: `currentRoom` and `zoneId`, but not `roomsSeen`. */
export function isNamed(role: Role, key: string): boolean {
  return names(role, key) && (exactRoles(key)?.has(role) ?? false);
}

function rolesNamedBy(key: string): Set<Role> | undefined {
  const words = tokensIn(key).filter((word) => !/^(?:current|cur|id|name|points|level|left|remaining)$/.test(word));
  const own = words.length > 1 ? words.filter((word) => !roles.get(word)?.has('self')) : words;
  return roles.get(own.join(''));
}
