import type { EngineEntry } from './entry.ts';

export const offline: EngineEntry = {
  version: 2,
  load: async () => (await import('@gistree/engines/offline')).offlineEngine,
};
