import type { Action, Json, Observation } from 'gametask';
import { seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';
import { PROJECTS, type ProjectId, TECHS, type TechId, WORLDS } from './content.ts';

export type Order = { id: number; project: ProjectId; progress: number };

export type Colony = {
  worldId: number;
  name: string;
  population: number;
  growth: number;
  buildings: ProjectId[];
  queue: Order[];
};

export type World = { id: number; name: string; survey: { ore: number; capacity: number } | null };

export type Empire = {
  turn: number;
  credits: number;
  lastBalance: number;
  arks: number;
  research: { current: TechId | null; spare: number; progress: Partial<Record<TechId, number>>; known: TechId[] };
  worlds: World[];
  colonies: Colony[];
  dispatches: { turn: number; message: string }[];
  outcome: 'victory' | 'defeat' | null;
};

type Saved = { empire: Empire; nextOrderId: number; dice: number };

const QUEUE_LENGTH = 3;
const SURVEY_FEE = 3;
const GROWTH_NEEDED = 6;
const RAID_INTERVAL = 7;
const LAST_TURN = 45;
const DISPATCHES_KEPT = 6;

const TECH_IDS = Object.keys(TECHS) as TechId[];
const PROJECT_IDS = Object.keys(PROJECTS) as ProjectId[];

const bonus = (colony: Colony, building: ProjectId, amount: number) =>
  colony.buildings.includes(building) ? amount : 0;
const workLeft = (order: Order) => PROJECTS[order.project].work - order.progress;

function foundColony(world: World, population: number): Colony {
  return { worldId: world.id, name: world.name, population, growth: 0, buildings: [], queue: [] };
}

function foundEmpire(): Empire {
  const worlds = WORLDS.map((world, index) => ({ ...world, survey: index === 0 ? { ore: 2, capacity: 6 } : null }));
  return {
    turn: 1,
    credits: 12,
    lastBalance: 0,
    arks: 0,
    research: { current: null, spare: 0, progress: {}, known: [] },
    worlds,
    colonies: worlds.slice(0, 1).map((world) => foundColony(world, 3)),
    dispatches: [],
    outcome: null,
  };
}

export class FarEmber implements Engine<Empire> {
  private empire = foundEmpire();
  private nextOrderId = 1;
  private dice = seededDice(0);
  private report: string[] = [];
  private readonly bugs: ReadonlySet<string>;

  constructor(bugs: ReadonlySet<string> = new Set()) {
    this.bugs = bugs;
  }

  reset({ seed }: { seed: number }): Observation<Empire> {
    this.empire = foundEmpire();
    this.nextOrderId = 1;
    this.dice = seededDice(seed);
    return this.observe(`The sun is failing. Build the gate by the end of turn ${LAST_TURN}.`);
  }

  save(): Json {
    return structuredClone({ empire: this.empire, nextOrderId: this.nextOrderId, dice: this.dice.state });
  }

  load(saved: Json): Observation<Empire> {
    const { empire, nextOrderId, dice } = structuredClone(saved) as Saved;
    this.empire = empire;
    this.nextOrderId = nextOrderId;
    this.dice.state = dice;
    return this.observe(`Turn ${empire.turn}. The council is in session.`);
  }

  act(action: Action): Observation<Empire> {
    const offered = this.offers().some((offer) => Object.keys(offer).every((key) => offer[key] === action[key]));
    if (!offered) return this.observe('The council cannot carry out that order.', true);
    this.report = [];
    if (action.kind === 'endTurn') this.endTurn();
    else if (action.kind === 'research') this.chooseResearch(action.tech as TechId);
    else if (action.kind === 'survey') this.survey(this.world(action.worldId));
    else if (action.kind === 'settle') this.settle(this.world(action.worldId));
    else if (action.kind === 'enqueue') this.enqueue(this.colony(action.worldId), action.project as ProjectId);
    else if (action.kind === 'rush') this.rush(this.colony(action.worldId));
    else this.changeOrder(action.kind, action.orderId);
    return this.observe(this.report.join(' '));
  }

  private observe(text: string, rejected = false): Observation<Empire> {
    return { state: this.empire, actions: this.offers(), text, rejected, over: this.empire.outcome !== null };
  }

  private world(id: unknown): World {
    return this.empire.worlds.find((world) => world.id === id) as World;
  }

  private colony(worldId: unknown): Colony {
    return this.empire.colonies.find((colony) => colony.worldId === worldId) as Colony;
  }

  private dispatch(message: string): void {
    const { dispatches, turn } = this.empire;
    this.empire.dispatches = [{ turn, message }, ...dispatches].slice(0, DISPATCHES_KEPT);
    this.report.push(message);
  }

  private offers(): Action[] {
    const { outcome, colonies, worlds, credits, arks } = this.empire;
    if (outcome) return [];
    const offers: Action[] = [{ kind: 'endTurn' }];
    for (const tech of TECH_IDS) {
      if (this.canResearch(tech)) offers.push({ kind: 'research', tech });
    }
    for (const { id: worldId, survey } of worlds) {
      if (!survey && credits >= SURVEY_FEE) offers.push({ kind: 'survey', worldId });
      if (survey && arks > 0 && !this.colony(worldId)) offers.push({ kind: 'settle', worldId });
    }
    for (const colony of colonies) {
      const { worldId, queue } = colony;
      for (const project of PROJECT_IDS) {
        if (this.canEnqueue(colony, project)) offers.push({ kind: 'enqueue', worldId, project });
      }
      for (const [position, order] of queue.entries()) {
        offers.push({ kind: 'cancel', orderId: order.id });
        if (position > 0) offers.push({ kind: 'promote', orderId: order.id });
        else if (order.project !== 'gate' && credits >= 2 * workLeft(order)) offers.push({ kind: 'rush', worldId });
      }
    }
    return offers;
  }

  private canResearch(tech: TechId): boolean {
    const { known, current } = this.empire.research;
    if (known.includes(tech) || current === tech) return false;
    const { needs } = TECHS[tech];
    const checked = this.bugs.has('first-prerequisite-only') ? needs.slice(0, 1) : needs;
    return checked.every((need) => known.includes(need));
  }

  private canEnqueue(colony: Colony, project: ProjectId): boolean {
    const { tech, fee } = PROJECTS[project];
    if (colony.queue.length >= QUEUE_LENGTH || this.empire.credits < fee) return false;
    if (tech && !this.empire.research.known.includes(tech)) return false;
    if (project === 'ark') return true;
    if (project === 'gate' && this.empire.colonies.length < 2) return false;
    const planned = this.bugs.has('duplicate-behind-head') ? colony.queue.slice(0, 1) : colony.queue;
    return !colony.buildings.includes(project) && !planned.some((order) => order.project === project);
  }

  private chooseResearch(tech: TechId): void {
    const { research } = this.empire;
    if (research.current && this.bugs.has('switch-loses-research')) delete research.progress[research.current];
    research.current = tech;
    this.report.push(`Researching ${tech}: ${research.progress[tech] ?? 0} of ${TECHS[tech].cost}.`);
  }

  private survey(world: World): void {
    this.empire.credits -= SURVEY_FEE;
    world.survey = { ore: this.dice.between(1, 4), capacity: this.dice.between(3, 5) };
    this.dispatch(`${world.name} has ore ${world.survey.ore} and room for ${world.survey.capacity}.`);
  }

  private settle(world: World): void {
    this.empire.arks--;
    this.empire.colonies.push(foundColony(world, 1));
    this.dispatch(`An ark has landed on ${world.name}.`);
  }

  private enqueue(colony: Colony, project: ProjectId): void {
    this.empire.credits -= PROJECTS[project].fee;
    colony.queue.push({ id: this.nextOrderId++, project, progress: 0 });
    this.report.push(`${colony.name} queues the ${project} for ${PROJECTS[project].fee} credits.`);
  }

  private changeOrder(kind: string, orderId: unknown): void {
    for (const colony of this.empire.colonies) {
      const order = colony.queue.find(({ id }) => id === orderId);
      if (!order) continue;
      const head = colony.queue[0] ?? order;
      colony.queue = colony.queue.filter((other) => other !== order);
      if (kind === 'promote') {
        colony.queue.unshift(order);
        this.report.push(`${colony.name} puts the ${order.project} first.`);
      } else {
        const { fee } = PROJECTS[this.bugs.has('refund-of-head') ? head.project : order.project];
        this.empire.credits += fee;
        this.report.push(`${colony.name} cancels the ${order.project}, and ${fee} credits come back.`);
      }
    }
  }

  private rush(colony: Colony): void {
    const price = 2 * workLeft(colony.queue[0] as Order);
    this.empire.credits -= price;
    this.report.push(`Contractors take ${price} credits.`);
    this.completeHead(colony);
  }

  private completeHead(colony: Colony): void {
    const { project } = colony.queue.shift() as Order;
    if (project === 'ark') this.empire.arks++;
    else colony.buildings.push(project);
    this.dispatch(`${colony.name} has finished the ${project}.`);
    if (project === 'gate') this.empire.outcome = 'victory';
  }

  private produce(colony: Colony): void {
    const source = this.bugs.has('ore-of-capital') ? this.empire.worlds[0] : this.world(colony.worldId);
    const ore = source?.survey?.ore ?? 0;
    let industry = colony.population + ore + bonus(colony, 'mine', ore) + bonus(colony, 'factory', 4);
    while (industry > 0) {
      const order = colony.queue[0];
      if (!order) return;
      const spent = Math.min(industry, workLeft(order));
      order.progress += spent;
      industry -= spent;
      if (workLeft(order) === 0) this.completeHead(colony);
    }
  }

  private study(): void {
    const { research, colonies } = this.empire;
    for (const colony of colonies) research.spare += 3 + bonus(colony, 'lab', 4);
    const tech = research.current;
    if (!tech) return;
    const total = (research.progress[tech] ?? 0) + research.spare;
    research.spare = Math.max(0, total - TECHS[tech].cost);
    if (total < TECHS[tech].cost) {
      research.progress[tech] = total;
      return;
    }
    delete research.progress[tech];
    research.known.push(tech);
    research.current = null;
    this.dispatch(`Our scholars have mastered ${tech}.`);
  }

  private collectTaxes(): void {
    let balance = 0;
    for (const colony of this.empire.colonies) {
      balance += colony.population + bonus(colony, 'exchange', 5) - colony.buildings.length;
    }
    this.empire.lastBalance = balance;
    this.empire.credits += balance;
  }

  private grow(colony: Colony): void {
    const capacity = this.world(colony.worldId).survey?.capacity ?? 0;
    const full = colony.population >= capacity;
    if (full && !this.bugs.has('farm-ignores-capacity')) return;
    colony.growth += (full ? 0 : 2) + bonus(colony, 'farm', 2);
    if (colony.growth < GROWTH_NEEDED) return;
    colony.growth = 0;
    colony.population++;
    this.dispatch(`${colony.name} has grown to ${colony.population}.`);
  }

  private raid(): void {
    const { colonies, credits } = this.empire;
    const target = colonies[this.dice.between(0, colonies.length - 1)] as Colony;
    if (target.buildings.includes('battery')) {
      this.dispatch(`The battery on ${target.name} drives off the raiders.`);
      return;
    }
    const loot = Math.min(Math.max(0, credits), this.dice.between(4, 8));
    this.empire.credits -= loot;
    this.dispatch(`Raiders strike ${target.name} and take ${loot} credits.`);
  }

  private endTurn(): void {
    const { empire } = this;
    for (const colony of empire.colonies) this.produce(colony);
    if (empire.outcome) {
      this.dispatch('The gate opens, and the people pass through. Victory!');
      return;
    }
    this.study();
    this.collectTaxes();
    for (const colony of empire.colonies) this.grow(colony);
    if (empire.turn % RAID_INTERVAL === 0) this.raid();
    if (empire.turn === LAST_TURN) {
      empire.outcome = 'defeat';
      this.dispatch('The sun goes out.');
      return;
    }
    empire.turn++;
    this.report.push(`Turn ${empire.turn} begins with ${empire.credits} credits.`);
  }
}
