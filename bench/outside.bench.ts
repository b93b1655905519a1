import type { Task } from 'gametask';
import { intoTheCave } from '../examples/adventure/adventure.task.ts';
import { winABattle } from '../examples/pkmn/pkmn.task.ts';
import { compareOn } from './players.ts';

export default (): Promise<void> => compareOn([intoTheCave, winABattle] as Task<unknown>[]);
