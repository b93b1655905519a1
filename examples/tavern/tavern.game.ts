import { defineGame } from 'gametask';
import { worldGame } from 'gametask/world';
import { tavern } from './tavern.ts';

// With no TAVERN_MODEL, the tavern runs on its rules alone.
export const tavernGame = defineGame(worldGame(tavern, { model: { name: process.env.TAVERN_MODEL || undefined } }));
