import { compareOn } from './players.ts';
import { zoo } from './zoo/index.ts';

export default (): Promise<void> => compareOn(zoo);
