import { createContext } from 'preact';
import { useContext } from 'preact/hooks';

export interface Abilities {
  mayWrite: boolean;
  hasModel: boolean;
}

/** What the server allows this key. The server enforces it; the viewer only offers nothing that would be refused. */
export const AbilitiesContext = createContext<Abilities>({ mayWrite: false, hasModel: false });

export const useAbilities = (): Abilities => useContext(AbilitiesContext);
