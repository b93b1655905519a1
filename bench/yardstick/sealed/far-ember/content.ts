export type TechId = 'optics' | 'automation' | 'hydroponics' | 'drives' | 'shields' | 'banking' | 'folding';
export type ProjectId = 'mine' | 'lab' | 'factory' | 'farm' | 'exchange' | 'battery' | 'ark' | 'gate';

export const TECHS: Record<TechId, { cost: number; needs: TechId[] }> = {
  optics: { cost: 5, needs: [] },
  automation: { cost: 8, needs: [] },
  hydroponics: { cost: 6, needs: [] },
  drives: { cost: 14, needs: ['optics'] },
  shields: { cost: 14, needs: ['automation'] },
  banking: { cost: 12, needs: ['hydroponics'] },
  folding: { cost: 45, needs: ['drives', 'shields'] },
};

export const PROJECTS: Record<ProjectId, { work: number; fee: number; tech?: TechId }> = {
  mine: { work: 8, fee: 2 },
  lab: { work: 10, fee: 4, tech: 'optics' },
  factory: { work: 14, fee: 5, tech: 'automation' },
  farm: { work: 8, fee: 3, tech: 'hydroponics' },
  exchange: { work: 12, fee: 4, tech: 'banking' },
  battery: { work: 12, fee: 4, tech: 'shields' },
  ark: { work: 16, fee: 6, tech: 'drives' },
  gate: { work: 50, fee: 15, tech: 'folding' },
};

export const WORLDS = [
  { id: 101, name: 'Hearth' },
  { id: 204, name: 'Cinder' },
  { id: 317, name: 'Marrow' },
  { id: 452, name: 'Vesper' },
];
