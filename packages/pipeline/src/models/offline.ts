import type { EngineEntry } from './entry.ts';

export const offline: EngineEntry = {
  version: 1,
  load: async () => (await import('@gistree/engines/offline')).offlineEngine,
};
